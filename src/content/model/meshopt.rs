//! Buffer views compressed with meshoptimizer, as gltfpack writes them.

use meshopt::ffi;
use serde::Deserialize;

use crate::{
    content::failure::{damaged, within},
    diagnostic::Result,
};

const MAX_VIEW_BYTES: usize = 1 << 30;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Compressed {
    pub fn decode(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let (count, stride) = (self.count, self.byte_stride);
        let length = count.saturating_mul(stride);
        within(MAX_VIEW_BYTES, length, "bytes of mesh data")?;
        let broken = || damaged("its meshopt data cannot be decoded");
        let in_words = stride.is_multiple_of(4) && (4..=256).contains(&stride);
        let decode = match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", _) if in_words => ffi::meshopt_decodeVertexBuffer,
            ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
            ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
            _ => return Err(broken()),
        };
        let filter: Option<unsafe extern "C" fn(_, _, _)> = match (self.filter.as_deref(), stride) {
            (None | Some("NONE"), _) => None,
            (Some("OCTAHEDRAL"), 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
            (Some("COLOR"), 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
            (Some("EXPONENTIAL"), _) if in_words => Some(ffi::meshopt_decodeFilterExp),
            _ => return Err(broken()),
        };
        let mut words = vec![0_u32; length.div_ceil(4)];
        // SAFETY: `words` is aligned and holds `count` elements of `stride` bytes, the matches above
        // allow only the strides that each function does, and the decoders check their input.
        unsafe {
            let output = words.as_mut_ptr().cast();
            if decode(output, count, stride, packed.as_ptr(), packed.len()) != 0 {
                return Err(broken());
            }
            filter.inspect(|filter| filter(output, count, stride));
        }
        Ok(bytemuck::cast_slice(&words)[..length].to_vec())
    }
}
