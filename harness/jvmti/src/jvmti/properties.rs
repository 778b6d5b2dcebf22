//! The JVM's own view of the system properties.

use crate::{Jvmti, Result, modified_utf8, output};

impl Jvmti {
    /// `GetSystemProperties`: the keys, without their values.
    pub fn get_system_properties(self) -> Result<Vec<String>> {
        // SAFETY: the result is a fresh array of fresh strings.
        unsafe {
            let (count, keys) =
                output(|(count, keys): &mut (_, _)| self.raw.GetSystemProperties(count, keys))?;
            self.take_array(count, keys)?.iter().map(|&key| self.take_text(key)).collect()
        }
    }

    /// `GetSystemProperty`: the JVM's value, which `System.setProperty` need not change.
    pub fn get_system_property(self, key: &str) -> Result<String> {
        let key = modified_utf8(key);
        // SAFETY: the key is a C string, and the result a fresh one.
        unsafe { self.take_text(output(|value| self.raw.GetSystemProperty(key.as_ptr(), value))?) }
    }

    /// With no value, this only asks whether the property can be written.
    pub fn set_system_property(self, key: &str, value: Option<&str>) -> Result<()> {
        let (key, value) = (modified_utf8(key), value.map(modified_utf8));
        let value = value.as_ref().map_or(std::ptr::null(), |value| value.as_ptr());
        // SAFETY: the key is a C string, and the value null or one.
        unsafe { self.raw.SetSystemProperty(key.as_ptr(), value) }
    }
}
