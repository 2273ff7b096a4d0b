//! A map from keys, which finds a value by its subject's number and not by a hash.
//!
//! The subjects of one file have neighbouring numbers, so its values lie together in memory. In a large tree, a hash
//! map would wait for memory on each look.

use super::Key;

pub struct ByKey<Value> {
    /// For each subject, its first slot.
    firsts: Vec<Place>,
    slots: Vec<Slot<Value>>,
    /// The slots that may be used again.
    free: Vec<Place>,
}

type Place = u32;
const NOWHERE: Place = Place::MAX;

struct Slot<Value> {
    /// `None` while it is free.
    key: Option<Key>,
    /// That of another key with the same subject.
    next: Place,
    value: Value,
}

impl<Value> Default for ByKey<Value> {
    fn default() -> Self {
        ByKey { firsts: Vec::new(), slots: Vec::new(), free: Vec::new() }
    }
}

impl<Value: Default> ByKey<Value> {
    pub fn reserve(&mut self, keys: usize) {
        self.firsts.reserve(keys);
        self.slots.reserve(keys);
    }

    pub fn get(&self, key: Key) -> Option<&Value> {
        self.place_of(key).map(|place| &self.slots[place].value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &Value)> {
        self.slots.iter().filter_map(|slot| Some((slot.key?, &slot.value)))
    }

    pub fn or_default(&mut self, key: Key) -> &mut Value {
        let place = self.place_of(key).unwrap_or_else(|| self.add(key));
        &mut self.slots[place].value
    }

    pub fn remove(&mut self, key: Key) {
        let Some(place) = self.place_of(key) else { return };
        let before = self.places_of_subject(key).take_while(|&other| other != place).last();

        let gone = std::mem::replace(
            &mut self.slots[place],
            Slot { key: None, next: NOWHERE, value: Value::default() },
        );
        *before.map_or(&mut self.firsts[key.subject as usize], |before| &mut self.slots[before].next) =
            gone.next;
        self.free.push(place as Place);
    }

    fn add(&mut self, key: Key) -> usize {
        let subject = key.subject as usize;
        self.firsts.resize(self.firsts.len().max(subject + 1), NOWHERE);
        let slot = Slot { key: Some(key), next: self.firsts[subject], value: Value::default() };

        let place = self.free.pop().map_or(self.slots.len(), |place| place as usize);
        match self.slots.get_mut(place) {
            Some(free) => *free = slot,
            None => self.slots.push(slot),
        }

        self.firsts[subject] = place as Place;
        place
    }

    fn place_of(&self, key: Key) -> Option<usize> {
        self.places_of_subject(key).find(|&place| self.slots[place].key == Some(key))
    }

    fn places_of_subject(&self, key: Key) -> impl Iterator<Item = usize> {
        let somewhere = |place: Place| (place != NOWHERE).then_some(place as usize);
        let first = self.firsts.get(key.subject as usize).copied().and_then(somewhere);
        std::iter::successors(first, move |&place| somewhere(self.slots[place].next))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::super::Topic;
    use super::*;

    proptest! {
        #[test]
        fn it_holds_what_any_map_would(steps in prop::collection::vec((0..3usize, 0..4u32, any::<bool>()), 0..60)) {
            let (mut ours, mut plain) = (ByKey::<u32>::default(), BTreeMap::<Key, u32>::new());

            for (topic, subject, is_added) in steps {
                let key = Key { topic: [Topic::File, Topic::Name, Topic::Word][topic], subject, is_head: false };
                if is_added {
                    *ours.or_default(key) += 1;
                    *plain.entry(key).or_default() += 1;
                } else {
                    ours.remove(key);
                    plain.remove(&key);
                }

                prop_assert_eq!(ours.get(key), plain.get(&key));
                prop_assert!(plain.iter().all(|(&key, value)| ours.get(key) == Some(value)));
                prop_assert_eq!(&BTreeMap::from_iter(ours.iter().map(|(key, &value)| (key, value))), &plain);
            }
            prop_assert!(ours.slots.len() <= 12);
        }
    }
}
