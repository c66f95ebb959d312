//! The TypeScript types of the calls, written from the same declarations that check and answer them.

use super::{CALLS, Entry, reading};
use crate::record::{Declared, IntoRecord, object_type, union};
use crate::settings::controls::Control;
use crate::settings::model::{self, Needs};
use crate::settings::profiles::KINDS;
use crate::settings::{Form, Kind, Parameters};

const PRELUDE: &str = "\
/** A typed array, or a plain array of numbers. */
export type Numbers = ArrayLike<number>;

export interface Options {
  signal?: AbortSignal;
  /** Hears the fraction of the work that is done, up to 1. */
  onProgress?: (fraction: number) => void;
}
";

fn declared(control: Control) -> Declared {
    let typescript = match control.declaration.kind {
        Kind::Number(_) | Kind::Seed(_) | Kind::Frame(_) => "number".into(),
        Kind::Choice(choices) => union(&choices().iter().map(|choice| choice.value).collect::<Vec<&str>>()),
        Kind::Choices(_) => "string | string[]".into(),
        Kind::Profile(_) => "Profile".into(),
        Kind::Flag(_) => "boolean".into(),
        Kind::Text(_) => "string".into(),
        Kind::List => "Numbers".into(),
        Kind::Table => "readonly Numbers[]".into(),
        Kind::Fields => "Numbers | string".into(),
        Kind::Mixed(types) => types.into(),
        Kind::Unchecked => "unknown".into(),
    };
    let is_optional = !control.declaration.is_required;
    let default = if is_optional && !control.value.is_empty() {
        format!(" The default is {}.", control.value)
    } else {
        String::new()
    };
    Declared { name: control.name, help: format!("{}{default}", control.help), typescript, is_optional }
}

fn fields(controls: Vec<Control>) -> Vec<Declared> {
    controls.into_iter().map(declared).collect()
}

/// A kind whose fields depend on each other, as blocks' do, needs none of them always.
fn profile_fields(kind: &crate::settings::profiles::ProfileKind) -> Vec<Declared> {
    let controls = Form::declared(kind.read);
    let has_alternatives = controls.iter().any(|control| control.is_idle);
    let loosened = |field: Declared| Declared { is_optional: field.is_optional || has_alternatives, ..field };
    fields(controls).into_iter().map(loosened).collect()
}

/// All of a model but its profile.
fn conditions(needs: Needs) -> String {
    let mut controls = Form::declared(|form| model::of_call(form, needs));
    controls.retain(|control| !matches!(control.declaration.kind, Kind::Profile(_)));
    format!("Source & {}", object_type(&fields(controls)))
}

fn options_name(call: &Entry) -> String {
    format!("{}{}Options", call.name[..1].to_ascii_uppercase(), &call.name[1..])
}

pub fn declarations() -> String {
    let mut text = String::from(PRELUDE);
    let mut add = |declaration: String| text += &format!("\n{declaration}\n");

    let kinds =
        KINDS.iter().map(|kind| format!("\n| {{ kind: \"{}\" }} & {}", kind.name, object_type(&profile_fields(kind))));
    add(format!("export type Profile ={};", kinds.collect::<String>()));
    let couplings = KINDS.iter().filter(|kind| kind.name == "couplings").flat_map(profile_fields).collect::<Vec<_>>();
    add(format!("export interface Couplings {}", object_type(&couplings)));
    add("/** Random couplings of a variance profile, or fixed couplings: W is sqrt(t) times those, and S is their squares. */\n\
         export type Source = { profile: Profile } | { couplings: Couplings };".into());
    add(format!("export type Model = {};", conditions(Needs::Fields)));

    let reading_options = object_type(&fields(Form::declared(reading::Options::read)));
    add(format!("export interface ReadOptions extends Options {reading_options}"));
    add(format!("export interface MatrixFile {}", object_type(&reading::Output::fields())));

    let mut methods = String::new();
    for (k, call) in CALLS.iter().enumerate() {
        let Entry { name, about, result, needs, .. } = *call;
        let options = options_name(call);
        add(format!(
            "export interface {options} extends Options {}",
            object_type(&fields(Form::declared(|form| call.declare(form))))
        ));
        if CALLS[..k].iter().all(|earlier| earlier.result != result) {
            add(format!("export interface {result} {}", object_type(&(call.fields)())));
        }
        let model = if needs == Needs::Fields { "Model".into() } else { conditions(needs) };
        methods += &format!("  /** {about} */\n  {name}(model: {model}, options?: {options}): Promise<{result}>;\n");
    }
    add(format!("export interface Calls {{\n{methods}}}"));
    text
}
