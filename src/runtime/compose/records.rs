//! Packs the values of a shader's parameters into the records that the GPU reads.

use crate::{
    param::{Value, Values},
    runtime::{derived::Derived, moment::Moment, project::Object},
    script::Spread,
};

/// Makes the record of each instance of an object from that of the group.
pub struct Records<'a> {
    object: &'a Object,
    group: Vec<u32>,
    spreads: Vec<&'a Spread>,
    derived: Vec<(usize, &'a [Derived])>,
    time: f64,
}

impl<'a> Records<'a> {
    pub fn new(moment: &'a Moment, values: &Values, object: &'a Object) -> Self {
        let mut group = vec![0; object.shader.word_count()];
        let mut derived = Vec::new();
        for (key, param) in object.params() {
            object.shader.pack(key, values.get(object.slot(None, key)), &mut group);
            let followed =
                moment.state.derived.get(&object.slot(None, key)).filter(|_| param.is_derived());
            derived.extend(followed.map(|all| (key, &all[..])));
        }
        let spreads = moment.spreads(object.section).collect();
        Self { object, group, spreads, derived, time: moment.time }
    }

    /// Appends an instance's record. `own` are its own values, by the shader's keys.
    pub fn push<'v>(
        &self,
        instance: u32,
        own: impl IntoIterator<Item = (usize, &'v Value)>,
        words: &mut Vec<u32>,
    ) {
        let (shader, start) = (&self.object.shader, words.len());
        words.extend_from_slice(&self.group);
        let record = &mut words[start..];
        for spread in &self.spreads {
            shader.pack(spread.slot.key - self.object.first_param, &spread.value(instance), record);
        }
        for (key, ..) in &self.derived {
            shader.pack(*key, &Value::Number(self.derived(*key, instance)), record);
        }
        own.into_iter().for_each(|(key, value)| shader.pack(key, value, record));
    }

    pub fn derived(&self, key: usize, instance: u32) -> f64 {
        let index = instance.saturating_sub(self.object.instances().start) as usize;
        let found = self.derived.iter().find(|(own, ..)| *own == key);
        found.and_then(|(_, all)| Some(all.get(index)?.at(self.time))).unwrap_or_default()
    }
}
