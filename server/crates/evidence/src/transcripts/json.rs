//! JSON that is decoded only where it is asked for. A field of an unexpected type reads as empty.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Clone, Copy, Default)]
pub struct Json<'a>(pub &'a str);

#[derive(Default)]
pub struct Object<'a>(Vec<(Text<'a>, &'a RawValue)>);

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Json<'a> {
    pub fn exists(self) -> bool {
        !matches!(self.0, "" | "null")
    }

    pub fn is_true(self) -> bool {
        matches!(self.0, "true" | "1")
    }

    pub fn code(self) -> Option<i32> {
        self.0.parse().ok()
    }

    pub fn string(self) -> Cow<'a, str> {
        if !self.0.starts_with('"') {
            return Cow::default();
        }
        serde_json::from_str::<Text>(self.0).map(|text| text.0).unwrap_or_default()
    }

    /// The JSON text of a value that may have been wrapped in a string.
    pub fn unwrapped(self) -> Cow<'a, str> {
        if self.0.starts_with('"') { self.string() } else { self.0.into() }
    }

    pub fn object(self) -> Object<'a> {
        Object::parse(self.0).unwrap_or_default()
    }

    pub fn items(self) -> Vec<Json<'a>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.0).unwrap_or_default();
        items.into_iter().map(|item| Json(item.get())).collect()
    }

    /// A string, or the text of a list of blocks.
    pub fn text(self) -> Cow<'a, str> {
        if !self.0.starts_with('[') {
            return self.string();
        }
        let texts = self.items().into_iter().map(|block| block.object().string("text"));
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n").into()
    }

    /// Seconds since 1970, from seconds, milliseconds or a date. A date without a zone counts as UTC.
    pub fn time(self) -> Option<i64> {
        if let Ok(number) = self.0.parse::<f64>() {
            return Some(if number > 1e11 { number / 1000.0 } else { number } as i64);
        }
        let text = Some(self.string()).filter(|text| !text.is_empty())?;
        let time = text.parse::<jiff::Timestamp>().or_else(|_| format!("{text}Z").parse());
        time.ok().map(|time| time.as_second())
    }
}

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let object = (&mut parser).deserialize_map(Object::default()).ok()?;
        parser.end().ok().map(|()| object)
    }

    pub fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().find(|(name, _)| name.0 == key).map(|(_, value)| Json(value.get())).unwrap_or_default()
    }

    pub fn first(&self, keys: &[&str]) -> Json<'a> {
        keys.iter().map(|key| self.get(key)).find(|value| value.exists()).unwrap_or_default()
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).exists()
    }

    pub fn string(&self, key: &str) -> Cow<'a, str> {
        self.get(key).string()
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
