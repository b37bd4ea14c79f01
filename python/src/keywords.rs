//! A function's keyword arguments, which come as JSON so that no thread but the caller's needs the interpreter.

use std::path::PathBuf;

use rockbluff::text::{excerpt, grouped};
use rockbluff::{OptionField, OptionValues, Options};
use serde_json::{Map, Value};

use crate::errors::{Failure, Result, keyword_of};

#[derive(Clone)]
pub struct Keywords(Map<String, Value>);

pub fn parse(json: &str) -> Result<Value> {
    serde_json::from_str(json).map_err(|cause| Failure::input(format!("cannot take these values: {cause}")))
}

/// A number as a command line has it, or a text.
pub fn as_typed(value: &Value) -> Option<String> {
    value.as_str().map(Into::into).or_else(|| value.as_number().map(ToString::to_string))
}

impl Keywords {
    pub fn new(json: &str) -> Result<Keywords> {
        let given = if let Value::Object(given) = parse(json)? { given } else { Map::new() };
        Ok(Keywords(given))
    }

    pub fn take<T>(
        &mut self,
        keyword: &'static str,
        expected: &str,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.0.remove(keyword) else { return Ok(None) };
        // JSON has no NaN and no infinity.
        let found = if value.is_null() { "no finite number".into() } else { excerpt(&value.to_string()) };
        read(&value)
            .map(Some)
            .ok_or_else(|| Failure::in_keyword(keyword, format!("expected {expected}, found {found}")))
    }

    /// Takes the keywords of the options with these `fields`. The library checks their values.
    pub fn options(&mut self, fields: &[OptionField]) -> OptionValues {
        fields
            .iter()
            .filter_map(|field| Some((field.name.into(), self.0.remove(&keyword_of(field.flag?))?)))
            .collect()
    }

    pub fn count(&mut self, keyword: &'static str) -> Result<Option<u32>> {
        let whole = |value: &Value| {
            value.as_f64().filter(|&real| f64::from(real as u32) == real).map(|real| real as u32)
        };
        self.take(keyword, &format!("a whole number from 0 to {}", grouped(u32::MAX)), whole)
    }

    pub fn switch(&mut self, keyword: &'static str) -> Result<Option<bool>> {
        self.take(keyword, "True or False", Value::as_bool)
    }

    /// A switch that is off by default.
    pub fn flag(&mut self, keyword: &'static str) -> Result<bool> {
        Ok(self.switch(keyword)?.unwrap_or(false))
    }

    /// One text counts as a list.
    pub fn texts(&mut self, keyword: &'static str) -> Result<Vec<String>> {
        let all = |value: &Value| {
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(as_typed).collect()
        };
        Ok(self.take(keyword, "a text or a list of texts", all)?.unwrap_or_default())
    }

    pub fn path(&mut self, keyword: &'static str) -> Result<Option<PathBuf>> {
        self.take(keyword, "a path", |value| value.as_str().filter(|path| !path.is_empty()).map(Into::into))
    }
}

/// Takes the keywords that say where results go.
pub fn output(mut options: Options, given: &mut Keywords) -> Result<Options> {
    (options.out, options.force) = (given.path("out")?, given.flag("force")?);
    options.charts = !given.flag("no_charts")?;
    Ok(options)
}
