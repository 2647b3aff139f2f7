//! Arrays of numbers, however they are packed: interleaved, quantised or sparse.

use glam::Vec4;
use gltf::{
    Accessor,
    accessor::{DataType, sparse::IndexType},
    buffer::View,
};

use super::{MAX_VERTICES, file::File};
use crate::{
    content::failure::{damaged, within},
    diagnostic::Result,
};

/// Components that the accessor lacks are 1.
pub fn vectors(file: &File, accessor: &Accessor) -> Result<Vec<Vec4>> {
    let (kind, normalized) = (accessor.data_type(), accessor.normalized());
    let vectors = read(file, accessor, |element| {
        let mut numbers = element.chunks(kind.size()).map(|bytes| number(bytes, kind, normalized));
        Vec4::from_array(std::array::from_fn(|_| numbers.next().unwrap_or(1.0)))
    })?;
    if vectors.iter().all(|vector| vector.is_finite()) {
        Ok(vectors)
    } else {
        Err(damaged(format!("accessor {} holds a NaN or an infinity", accessor.index())))
    }
}

pub fn indices(file: &File, accessor: &Accessor) -> Result<Vec<u32>> {
    read(file, accessor, unsigned)
}

fn read<T: Clone>(file: &File, accessor: &Accessor, decode: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
    let (count, size) = (accessor.count(), accessor.size());
    within(MAX_VERTICES, count, "vertices")?;
    let overrun = || damaged(format!("accessor {} runs past its data", accessor.index()));
    let elements = |view: View, offset: usize, size: usize, count: usize| {
        let bytes = file.view(&view)?.get(offset..).unwrap_or_default();
        let all = bytes.windows(size).step_by(view.stride().unwrap_or(size));
        if all.len() < count { Err(overrun()) } else { Ok(all.take(count)) }
    };
    let mut values = match accessor.view() {
        Some(view) => elements(view, accessor.offset(), size, count)?.map(&decode).collect(),
        None => vec![decode(&vec![0; size]); count],
    };
    if let Some(sparse) = accessor.sparse() {
        let (places, changes) = (sparse.indices(), sparse.values());
        let place_size = match places.index_type() {
            IndexType::U8 => 1,
            IndexType::U16 => 2,
            IndexType::U32 => 4,
        };
        let places = elements(places.view(), places.offset(), place_size, sparse.count())?;
        let changes = elements(changes.view(), changes.offset(), size, sparse.count())?;
        for (place, change) in places.zip(changes) {
            *values.get_mut(unsigned(place) as usize).ok_or_else(overrun)? = decode(change);
        }
    }
    Ok(values)
}

fn number(bytes: &[u8], kind: DataType, normalized: bool) -> f32 {
    let bits = unsigned(bytes);
    let (value, largest) = match kind {
        DataType::F32 => return f32::from_bits(bits),
        DataType::I8 => (f32::from(bits as i8), 127.0),
        DataType::U8 => (bits as f32, 255.0),
        DataType::I16 => (f32::from(bits as i16), 32_767.0),
        DataType::U16 => (bits as f32, 65_535.0),
        DataType::U32 => (bits as f32, u32::MAX as f32),
    };
    if normalized { (value / largest).max(-1.0) } else { value }
}

fn unsigned(little_endian: &[u8]) -> u32 {
    little_endian.iter().rfold(0, |value, byte| value << 8 | u32::from(*byte))
}
