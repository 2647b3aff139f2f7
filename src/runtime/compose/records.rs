//! Packs the values of a shader's parameters into the records that the GPU reads.

use crate::{
    frame::Instance,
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
        let start = words.len();
        words.extend_from_slice(&self.group);
        self.vary([instance].into_iter(), &mut words[start..]);
        own.into_iter()
            .for_each(|(key, value)| self.object.shader.pack(key, value, &mut words[start..]));
    }

    /// The records of many instances, as if none had values of its own.
    pub fn of(&self, instances: &[Instance]) -> Vec<u32> {
        let mut words = self.group.repeat(instances.len());
        self.vary(instances.iter().map(|instance| instance.index), &mut words);
        words
    }

    /// Writes what scripts and the runtime give each instance into copies of the group's record.
    fn vary(&self, instances: impl Iterator<Item = u32> + Clone, words: &mut [u32]) {
        let (shader, each) = (&self.object.shader, self.group.len().max(1));
        for spread in &self.spreads {
            let pack = shader.packer(spread.slot.key - self.object.first_param);
            let records = words.chunks_exact_mut(each).zip(instances.clone());
            match spread.numbers() {
                Some(of) => records.for_each(|(record, it)| pack(&Value::Number(of(it)), record)),
                None => records.for_each(|(record, it)| pack(&spread.value(it), record)),
            }
        }
        for (key, ..) in &self.derived {
            let pack = shader.packer(*key);
            for (record, instance) in words.chunks_exact_mut(each).zip(instances.clone()) {
                pack(&Value::Number(self.derived(*key, instance)), record);
            }
        }
    }

    pub fn derived(&self, key: usize, instance: u32) -> f64 {
        let index = instance.saturating_sub(self.object.instances().start) as usize;
        let found = self.derived.iter().find(|(own, ..)| *own == key);
        found.and_then(|(_, all)| Some(all.get(index)?.at(self.time))).unwrap_or_default()
    }
}
