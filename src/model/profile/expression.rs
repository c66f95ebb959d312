//! Formulas in x and y. From loosest to tightest: `||`, `&&`, comparisons, `+ -`, `* /`, a sign, `^`.
//! So `-x^2` is `-(x^2)`, which the usual expression crates get wrong. True is 1 and false is 0.

use std::f64::consts::{E, PI};

use crate::error::{Error, Result, refuse};
use crate::model::limits::{DEEPEST_FORMULA, LONGEST_FORMULA};

type Binary = fn(f64, f64) -> f64;

/// A NaN stays a NaN, so that a comparison cannot hide one.
fn unless_nan(a: f64, b: f64, value: impl Into<f64>) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { value.into() }
}

fn power(a: f64, b: f64) -> f64 {
    if b == 2.0 { a * a } else { unless_nan(a, b, libm::pow(a, b)) }
}

const SIGN: u8 = 6;
const POWER: u8 = 7;
const COMPARISON: u8 = 3;
/// Each with how tightly it binds. A longer spelling comes before one that it starts with.
const OPERATORS: [(&str, u8, Binary); 14] = [
    ("||", 1, |a, b| unless_nan(a, b, a != 0.0 || b != 0.0)),
    ("&&", 2, |a, b| unless_nan(a, b, a != 0.0 && b != 0.0)),
    ("<=", COMPARISON, |a, b| unless_nan(a, b, a <= b)),
    (">=", COMPARISON, |a, b| unless_nan(a, b, a >= b)),
    ("==", COMPARISON, |a, b| unless_nan(a, b, a == b)),
    ("!=", COMPARISON, |a, b| unless_nan(a, b, a != b)),
    ("<", COMPARISON, |a, b| unless_nan(a, b, a < b)),
    (">", COMPARISON, |a, b| unless_nan(a, b, a > b)),
    ("+", 4, |a, b| a + b),
    ("-", 4, |a, b| a - b),
    ("**", POWER, power),
    ("*", 5, |a, b| a * b),
    ("/", 5, |a, b| a / b),
    ("^", POWER, power),
];

/// Each with its number of arguments.
const FUNCTIONS: [(&str, usize, Binary); 11] = [
    ("abs", 1, |a, _| a.abs()),
    ("sqrt", 1, |a, _| a.sqrt()),
    ("exp", 1, |a, _| libm::exp(a)),
    ("log", 1, |a, _| libm::log(a)),
    ("sin", 1, |a, _| libm::sin(a)),
    ("cos", 1, |a, _| libm::cos(a)),
    ("tanh", 1, |a, _| libm::tanh(a)),
    ("floor", 1, |a, _| a.floor()),
    ("min", 2, |a, b| unless_nan(a, b, a.min(b))),
    ("max", 2, |a, b| unless_nan(a, b, a.max(b))),
    ("mod", 2, |a, b| a - b * (a / b).floor()),
];

enum Step {
    X,
    Y,
    Constant(f64),
    /// On the top value, or on the top two.
    Apply(usize, Binary),
}

/// A formula in postfix order.
pub struct Expression(Vec<Step>);

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        let length = text.chars().count();
        if length > LONGEST_FORMULA {
            refuse!("formula", "has {length} characters; use at most {LONGEST_FORMULA}");
        }
        let text = text.replace('−', "-");
        let mut parser = Parser { text: &text, rest: &text, steps: Vec::new() };
        parser.expression(0, 0)?;
        if !parser.rest.trim_start().is_empty() {
            return Err(parser.expected("an operator, such as * for a product"));
        }
        Ok(Self(parser.steps))
    }

    /// The value at each (`xs[k]`, `ys[k]`).
    pub fn at(&self, xs: &[f64], ys: &[f64]) -> Vec<f64> {
        let mut stack: Vec<Vec<f64>> = Vec::new();
        for step in &self.0 {
            let values = match *step {
                Step::X => xs.to_vec(),
                Step::Y => ys.to_vec(),
                Step::Constant(value) => vec![value; xs.len()],
                Step::Apply(arguments, apply) => {
                    let second = if arguments == 2 { stack.pop() } else { None };
                    let mut first = stack.pop().expect("the parser pushed each argument");
                    first.iter_mut().zip(second.as_deref().unwrap_or(xs)).for_each(|(a, &b)| *a = apply(*a, b));
                    first
                }
            };
            stack.push(values);
        }
        stack.pop().expect("a formula has a value")
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    steps: Vec<Step>,
}

impl Parser<'_> {
    /// The page finds the position by the words "at character".
    fn expected(&self, wanted: &str) -> Error {
        let rest = self.rest.trim_start();
        let position = 1 + self.text[..self.text.len() - rest.len()].chars().count();
        let word = rest.split(|c: char| !c.is_alphanumeric()).next().filter(|word| !word.is_empty()).map(String::from);
        let found =
            word.or(rest.chars().next().map(String::from)).map_or("ends".into(), |found| format!("has \"{found}\""));
        Error::new("formula", format!("{found} at character {position}, where it needs {wanted}"))
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn need(&mut self, token: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { Err(self.expected(&format!("\"{token}\""))) }
    }

    /// Reads operands joined by operators that bind at least as tightly as `loosest`.
    fn expression(&mut self, loosest: u8, depth: usize) -> Result<()> {
        if depth > DEEPEST_FORMULA {
            return Err(self.expected(&format!("to be less deeply nested: the limit is {DEEPEST_FORMULA} levels")));
        }
        self.operand(depth)?;
        let mut last = 0;
        loop {
            let next = OPERATORS.iter().find(|operator| self.rest.trim_start().starts_with(operator.0));
            let Some(&(token, binding, apply)) = next.filter(|operator| operator.1 >= loosest) else { return Ok(()) };
            if binding == COMPARISON && last == COMPARISON {
                return Err(self.expected("&& between two comparisons"));
            }
            self.take(token);
            // Powers group to the right, and so nest; the others only chain.
            self.expression(if binding == POWER { POWER } else { binding + 1 }, depth + usize::from(binding == POWER))?;
            self.steps.push(Step::Apply(2, apply));
            last = binding;
        }
    }

    fn operand(&mut self, depth: usize) -> Result<()> {
        if self.take("(") {
            return self.expression(0, depth + 1).and_then(|()| self.need(")"));
        } else if self.take("+") {
            return self.expression(SIGN, depth + 1);
        } else if self.take("-") {
            return self.expression(SIGN, depth + 1).map(|()| self.steps.push(Step::Apply(1, |a, _| -a)));
        }
        let rest = self.rest.trim_start();
        let name = &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()];
        let step = match (name, FUNCTIONS.iter().find(|function| function.0 == name)) {
            (_, Some(&(_, arguments, apply))) => {
                self.take(name);
                for opening in &["(", ","][..arguments] {
                    self.need(opening)?;
                    self.expression(0, depth + 1)?;
                }
                self.steps.push(Step::Apply(arguments, apply));
                return self.need(")");
            }
            ("x", _) => Step::X,
            ("y", _) => Step::Y,
            ("pi", _) => Step::Constant(PI),
            ("e", _) => Step::Constant(E),
            ("", _) => {
                let longest = rest.bytes().take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
                let number = (1..=longest).rev().find_map(|length| Some((length, rest[..length].parse().ok()?)));
                let (length, value) = number.ok_or_else(|| self.expected("a number, x, y or a function"))?;
                self.rest = &rest[length..];
                Step::Constant(value)
            }
            _ => {
                return Err(self
                    .expected(&format!("x, y, pi, e or one of {}", FUNCTIONS.map(|function| function.0).join(", "))));
            }
        };
        self.take(name);
        self.steps.push(step);
        Ok(())
    }
}
