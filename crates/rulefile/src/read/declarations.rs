//! Reading the `[parameters]` of a file.

use std::cell::Cell;

use super::parameters::{MEASURES, Parameter, is_name_letter, plain_value};
use super::{Parameters, Read, Section, Value};

const MAX_PARAMETERS: usize = 32;

impl Parameters {
    pub fn read(file: &Value, suffix: &str) -> Read<Parameters> {
        let (none, mut parameters) = (Parameters::default(), Parameters::default());
        for field in Section::root(file, &none).section("[parameters]")?.fields() {
            let name = field.key;
            if MEASURES.contains(&name) || name == "size" {
                return Err(field.fail("the board gives this; set size under [board] instead"));
            } else if name.is_empty() || !name.chars().all(is_name_letter) {
                return Err(field.fail("a parameter's name has only letters, digits and _"));
            } else if parameters.declared.len() == MAX_PARAMETERS {
                return Err(field.fail(format_args!("keep to {MAX_PARAMETERS} parameters")));
            }
            let value = plain_value(field.literal()?).map_err(|cause| field.fail(cause))?;
            let (name, line) = (name.into(), field.line());
            parameters.declared.push(Parameter { name, value, line, used: Cell::new(false) });
        }
        parameters.set(suffix.trim())?;
        Ok(parameters)
    }
}
