//! The formulas of `[game]`: numbers and parameters with `+ - * /` and brackets.

use crate::text::{composed, excerpt};

/// The most characters of a formula, which also bounds how deep its brackets go.
const LONGEST: usize = 500;

/// Gives a parameter's value, or says why there is none.
type Lookup<'a> = &'a mut dyn FnMut(&str) -> Result<f64, String>;

struct FormulaReader<'a> {
    rest: &'a str,
    parameter: Lookup<'a>,
}

/// The value of a formula, or what is wrong with it.
pub(super) fn evaluate(formula: &str, parameter: Lookup) -> Result<f64, String> {
    if formula.chars().count() > LONGEST {
        return Err(format!("a formula has at most {LONGEST} characters"));
    }
    // These signs come with a formula that is copied from a paper.
    let text = composed(formula).replace(['−', '–'], "-").replace(['×', '·'], "*").replace('÷', "/");
    let mut reader = FormulaReader { rest: &text, parameter };
    let value = reader.sum()?;
    match reader.rest.chars().next() {
        None => Ok(value),
        Some(')') => Err("a `)` has no `(`".into()),
        Some(_) => Err(reader.lacks_operator()),
    }
}

/// Whether a formula can name a parameter by this `name`.
pub(super) fn is_parameter_name(name: &str) -> bool {
    name.starts_with(|c: char| is_in_a_name(c) && !c.is_numeric()) && name.chars().all(is_in_a_name)
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl FormulaReader<'_> {
    /// Takes the next character if it is one of the `signs`.
    fn take(&mut self, signs: &str) -> Option<char> {
        self.rest = self.rest.trim_start();
        let sign = self.rest.chars().next().filter(|next| signs.contains(*next))?;
        self.rest = &self.rest[1..];
        Some(sign)
    }

    fn lacks_operator(&self) -> String {
        let hint = match self.rest.chars().next() {
            Some(',') => "; write numbers with a decimal point",
            Some('^') => "; write a power as a product",
            _ => "",
        };
        format!("expected one of + - * / before `{}`{hint}", excerpt(self.rest))
    }

    fn sum(&mut self) -> Result<f64, String> {
        let mut sum = self.product()?;
        while let Some(sign) = self.take("+-") {
            let term = self.product()? * if sign == '+' { 1.0 } else { -1.0 };
            // 0.3 - 0.1 - 0.2 is 0, however it was rounded, so that dividing by it is refused.
            sum = if (sum + term).abs() < 1e-15 * term.abs() { 0.0 } else { sum + term };
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<f64, String> {
        let mut product = self.factor()?;
        while let Some(sign) = self.take("*/") {
            match (sign, self.factor()?) {
                ('*', factor) => product *= factor,
                (_, 0.0) => return Err("it divides by zero".into()),
                (_, divisor) => product /= divisor,
            }
        }
        Ok(product)
    }

    fn factor(&mut self) -> Result<f64, String> {
        match self.take("+-(") {
            Some('+') => self.factor(),
            Some('-') => Ok(-self.factor()?),
            Some(_) => match (self.sum()?, self.take(")")) {
                (value, Some(_)) => Ok(value),
                _ if self.rest.is_empty() => Err("a `(` is not closed".into()),
                _ => Err(self.lacks_operator()),
            },
            None => self.operand(),
        }
    }

    /// Reads a parameter or a number.
    fn operand(&mut self) -> Result<f64, String> {
        let text = self.rest;
        let name = text.split(|c| !is_in_a_name(c)).next().unwrap_or_default();
        if is_parameter_name(name) {
            self.rest = &text[name.len()..];
            return (self.parameter)(name);
        }
        let digits =
            text.split(|c: char| !c.is_ascii_digit() && !".eE+-".contains(c)).next().unwrap_or_default();
        let longest =
            (1..=digits.len()).rev().find_map(|end| Some((text[..end].parse().ok()?, &text[end..])));
        let (number, rest) = longest.ok_or_else(|| match text {
            "" => "it ends where a number or a parameter should follow".into(),
            _ => format!("expected a number or a parameter at `{}`", excerpt(text)),
        })?;
        self.rest = rest;
        Ok(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(formula: &str) -> Result<f64, String> {
        evaluate(formula, &mut |name| match name {
            "b" => Ok(3.0),
            "e" | "β" => Ok(2.0),
            _ => Err(format!("no {name}")),
        })
    }

    #[test]
    fn formulas_follow_the_rules_of_arithmetic() {
        for (formula, expected) in [
            ("b - e - 1", 0.0),
            ("12 / b / e", 2.0),
            ("1 + b * e", 7.0),
            (" -(b + 1) * -e ", 8.0),
            ("1e-1*b+.5", 0.1 * 3.0 + 0.5),
            ("2-e", 0.0),
            ("(b − β) × 4", 4.0),
            ("0.3 - 0.1 - 0.2", 0.0),
        ] {
            assert_eq!(value(formula), Ok(expected), "{formula}");
        }
    }

    #[test]
    fn a_bad_formula_gets_its_cause() {
        for (formula, cause) in [
            ("", "it ends"),
            ("b *", "it ends"),
            ("2b", "before `b`"),
            ("2e", "before `e`"),
            ("b (1)", "before `(1)`"),
            ("(b", "not closed"),
            ("b)", "has no `(`"),
            ("1,5", "decimal point"),
            ("b ** 2", "at `* 2`"),
            ("1 / (b - 3)", "divides by zero"),
            ("c", "no c"),
            (&"(".repeat(501), "at most 500"),
        ] {
            assert!(
                value(formula).is_err_and(|said| said.contains(cause)),
                "{formula}: {:?}",
                value(formula)
            );
        }
    }
}
