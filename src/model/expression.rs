//! Formulas in positions along the sites. From loosest to tightest: `||`, `&&`, comparisons, `+ -`, `* /`, a sign,
//! `^`. So `-x^2` is `-(x^2)`, which the usual expression crates get wrong. True is 1 and false is 0.
//!
//! On a grid, `abs(x-y) < 0.1` meets exact ties, which rounding would settle either way. So every value carries a
//! bound on its rounding error, and two values within their errors of each other count as equal.

use std::f64::consts::{E, PI};

use super::limits::{DEEPEST_FORMULA, LONGEST_FORMULA};
use crate::error::{Error, Result, refuse};

/// Site i of n lies at (i + 1/2)/n.
pub fn places(n: usize) -> Vec<f64> {
    (0..n).map(|i| (i as f64 + 0.5) / n as f64).collect()
}

/// A computed value, and how far rounding may have moved it.
#[derive(Clone, Copy)]
struct Rounded {
    value: f64,
    error: f64,
}

impl Rounded {
    /// A result that inherits an error from its arguments, and is rounded once more.
    fn new(value: f64, inherited: f64) -> Self {
        Self { value, error: inherited + 2.0 * f64::EPSILON * value.abs() }
    }

    fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    /// A smooth function's `value` here, where its derivative is `slope`.
    fn through(self, value: f64, slope: f64) -> Self {
        Self::new(value, slope.abs() * self.error)
    }

    /// At a pole the error is not finite, and says nothing.
    fn ties_with(self, other: Self) -> bool {
        let error = self.error + other.error;
        self.value == other.value || (error.is_finite() && (self.value - other.value).abs() <= error)
    }

    fn is_below(self, other: Self) -> bool {
        self.value < other.value && !self.ties_with(other)
    }

    fn is_true(self) -> bool {
        !self.ties_with(Self::exact(0.0))
    }

    fn floor(self) -> Self {
        let nearest = Self::exact(self.value.round());
        if self.ties_with(nearest) { nearest } else { Self::exact(self.value.floor()) }
    }
}

/// A NaN stays a NaN, so that a comparison cannot hide one.
fn unless_nan(a: Rounded, b: Rounded, result: Rounded) -> Rounded {
    if a.value.is_nan() || b.value.is_nan() { Rounded::exact(f64::NAN) } else { result }
}

fn truth(a: Rounded, b: Rounded, holds: bool) -> Rounded {
    unless_nan(a, b, Rounded::exact(holds.into()))
}

fn difference(a: Rounded, b: Rounded) -> Rounded {
    Rounded::new(a.value - b.value, a.error + b.error)
}

fn product(a: Rounded, b: Rounded) -> Rounded {
    Rounded::new(a.value * b.value, a.error * b.value.abs() + b.error * a.value.abs())
}

fn quotient(a: Rounded, b: Rounded) -> Rounded {
    let value = a.value / b.value;
    Rounded::new(value, (a.error + b.error * value.abs()) / b.value.abs())
}

fn power(a: Rounded, b: Rounded) -> Rounded {
    if b.value == 2.0 {
        return product(a, a);
    }
    let value = libm::pow(a.value, b.value);
    let relative = (b.value * a.error / a.value).abs() + (b.error * libm::log(a.value.abs())).abs();
    unless_nan(a, b, Rounded::new(value, relative * value.abs()))
}

fn remainder(a: Rounded, b: Rounded) -> Rounded {
    let rest = difference(a, product(b, quotient(a, b).floor()));
    if rest.is_true() { rest } else { Rounded::exact(0.0) }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
}

type Unary = fn(Rounded) -> Rounded;
type Binary = fn(Rounded, Rounded) -> Rounded;

/// A longer spelling comes before one that it starts with.
const OPERATORS: [(&str, Binding, Binary); 14] = [
    ("||", Binding::Or, |a, b| truth(a, b, a.is_true() || b.is_true())),
    ("&&", Binding::And, |a, b| truth(a, b, a.is_true() && b.is_true())),
    ("<=", Binding::Comparison, |a, b| truth(a, b, !b.is_below(a))),
    (">=", Binding::Comparison, |a, b| truth(a, b, !a.is_below(b))),
    ("==", Binding::Comparison, |a, b| truth(a, b, a.ties_with(b))),
    ("!=", Binding::Comparison, |a, b| truth(a, b, !a.ties_with(b))),
    ("<", Binding::Comparison, |a, b| truth(a, b, a.is_below(b))),
    (">", Binding::Comparison, |a, b| truth(a, b, b.is_below(a))),
    ("+", Binding::Sum, |a, b| Rounded::new(a.value + b.value, a.error + b.error)),
    ("-", Binding::Sum, difference),
    ("**", Binding::Power, power),
    ("*", Binding::Product, product),
    ("/", Binding::Product, quotient),
    ("^", Binding::Power, power),
];

const FUNCTIONS: [(&str, Step); 11] = [
    ("abs", Step::Unary(|a| a.through(a.value.abs(), 1.0))),
    ("sqrt", Step::Unary(|a| a.through(a.value.sqrt(), 0.5 / a.value.sqrt()))),
    (
        "exp",
        Step::Unary(|a| {
            let value = libm::exp(a.value);
            a.through(value, value)
        }),
    ),
    ("log", Step::Unary(|a| a.through(libm::log(a.value), 1.0 / a.value))),
    ("sin", Step::Unary(|a| a.through(libm::sin(a.value), 1.0))),
    ("cos", Step::Unary(|a| a.through(libm::cos(a.value), 1.0))),
    ("tanh", Step::Unary(|a| a.through(libm::tanh(a.value), 1.0))),
    ("floor", Step::Unary(Rounded::floor)),
    ("min", Step::Binary(|a, b| unless_nan(a, b, if a.value < b.value { a } else { b }))),
    ("max", Step::Binary(|a, b| unless_nan(a, b, if a.value > b.value { a } else { b }))),
    ("mod", Step::Binary(remainder)),
];

#[derive(Clone, Copy)]
enum Step {
    /// By its place among the variables.
    Variable(usize),
    Constant(f64),
    /// On the top value of the stack.
    Unary(Unary),
    /// On the top two.
    Binary(Binary),
}

/// A formula in postfix order.
pub struct Expression(Vec<Step>);

impl Expression {
    /// Errors name `field`.
    pub fn parse(field: &str, text: &str, variables: &[&str]) -> Result<Self> {
        let length = text.chars().count();
        if length > LONGEST_FORMULA {
            refuse!(field, "has {length} characters; use at most {LONGEST_FORMULA}");
        }
        let text = text.replace('−', "-");
        let mut parser = Parser { field, variables, text: &text, rest: &text, steps: Vec::new() };
        parser.expression(None, 0)?;
        if !parser.rest.trim_start().is_empty() {
            return Err(parser.expected("an operator, such as * for a product"));
        }
        Ok(Self(parser.steps))
    }

    /// The value at each of some points, given a list of values for each variable.
    pub fn at(&self, variables: &[&[f64]]) -> Vec<f64> {
        let mut stack: Vec<Vec<Rounded>> = Vec::new();
        for step in &self.0 {
            let mut argument = || stack.pop().expect("the parser pushed each argument");
            let values = match *step {
                Step::Variable(which) => variables[which].iter().map(|&value| Rounded::new(value, 0.0)).collect(),
                Step::Constant(value) => vec![Rounded::new(value, 0.0); variables[0].len()],
                Step::Unary(apply) => argument().into_iter().map(apply).collect(),
                Step::Binary(apply) => {
                    let second = argument();
                    argument().into_iter().zip(second).map(|(a, b)| apply(a, b)).collect()
                }
            };
            stack.push(values);
        }
        stack[0].iter().map(|result| result.value).collect()
    }
}

struct Parser<'a> {
    field: &'a str,
    variables: &'a [&'a str],
    text: &'a str,
    rest: &'a str,
    steps: Vec<Step>,
}

impl Parser<'_> {
    fn expected(&self, wanted: &str) -> Error {
        let rest = self.rest.trim_start();
        let position = 1 + self.text[..self.text.len() - rest.len()].chars().count();
        let word = rest.split(|c: char| !c.is_alphanumeric()).next().filter(|word| !word.is_empty()).map(String::from);
        let found = word.or(rest.chars().next().map(String::from));
        let found = found.map_or("ends".into(), |found| format!("has \"{found}\""));
        let error = Error::new(self.field, format!("{found} at character {position}, where it needs {wanted}"));
        Error { position: Some(position as u32), ..error }
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn need(&mut self, token: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { Err(self.expected(&format!("\"{token}\""))) }
    }

    /// Reads operands joined by operators that bind more tightly than `outer`.
    fn expression(&mut self, outer: Option<Binding>, depth: usize) -> Result<()> {
        if depth > DEEPEST_FORMULA {
            return Err(self.expected(&format!("to be less deeply nested: the limit is {DEEPEST_FORMULA} levels")));
        }
        self.operand(depth)?;
        let mut last = None;
        while let Some(&(token, binding, apply)) = OPERATORS
            .iter()
            .find(|(token, ..)| self.rest.trim_start().starts_with(token))
            .filter(|&&(_, binding, _)| Some(binding) > outer)
        {
            if binding == Binding::Comparison && last == Some(binding) {
                return Err(self.expected("&& between two comparisons"));
            }
            self.take(token);
            // Powers group to the right, and so nest; the others only chain.
            match binding {
                Binding::Power => self.expression(Some(Binding::Sign), depth + 1)?,
                _ => self.expression(Some(binding), depth)?,
            }
            self.steps.push(Step::Binary(apply));
            last = Some(binding);
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<()> {
        if self.take("(") {
            self.expression(None, depth + 1)?;
            return self.need(")");
        } else if self.take("+") {
            return self.expression(Some(Binding::Sign), depth + 1);
        }
        let step = if self.take("-") {
            self.expression(Some(Binding::Sign), depth + 1)?;
            Step::Unary(|a| Rounded { value: -a.value, ..a })
        } else {
            self.name_or_number(depth)?
        };
        self.steps.push(step);
        Ok(())
    }

    fn name_or_number(&mut self, depth: usize) -> Result<Step> {
        let rest = self.rest.trim_start();
        let name = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
        let variables = self.variables.join(", ");
        if name.is_empty() {
            let longest = rest.bytes().take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
            let number = (1..=longest).rev().find_map(|length| Some((length, rest[..length].parse().ok()?)));
            let (length, value) =
                number.ok_or_else(|| self.expected(&format!("a number, {variables} or a function")))?;
            self.rest = &rest[length..];
            return Ok(Step::Constant(value));
        }
        let named_variables = self.variables.iter().enumerate().map(|(which, &name)| (name, Step::Variable(which)));
        let mut known = named_variables.chain([("pi", Step::Constant(PI)), ("e", Step::Constant(E))]).chain(FUNCTIONS);
        let Some((_, step)) = known.find(|&(known, _)| known == name) else {
            let functions = FUNCTIONS.map(|(name, _)| name).join(", ");
            return Err(self.expected(&format!("{variables}, pi, e or one of {functions}")));
        };
        self.take(name);
        let openings: &[&str] = match step {
            Step::Variable(_) | Step::Constant(_) => return Ok(step),
            Step::Unary(_) => &["("],
            Step::Binary(_) => &["(", ","],
        };
        for opening in openings {
            self.need(opening)?;
            self.expression(None, depth + 1)?;
        }
        self.need(")")?;
        Ok(step)
    }
}
