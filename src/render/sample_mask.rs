//! Valid SPIR-V for the fragment stages that choose their own samples. naga 30 declares
//! `sample_mask` as a number, where Vulkan asks for an array of one.

use std::iter;

use naga::{
    ShaderStage::Fragment,
    back::{pipeline_constants::process_overrides, spv},
    front::wgsl::parse_str,
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ValidationFlags, Validator},
};
use spirv::{BuiltIn, Decoration, Op};

use super::Gpu;

const HEADER_WORDS: usize = 5;
/// The word of the header that holds the first unused id.
const BOUND: usize = 3;

/// `None` where wgpu's own module serves: off Vulkan, and for code with an error, which that tells.
pub fn fragment_module(
    gpu: &Gpu,
    parts: &[&str],
    entry: &str,
    constants: &[(&str, f64)],
) -> Option<wgpu::ShaderModule> {
    if gpu.adapter.get_info().backend != wgpu::Backend::Vulkan {
        return None;
    }
    let words = with_mask_as_array(&translate(&parts.join("\n"), entry, constants)?);
    let entry = wgpu::PassthroughShaderEntryPoint { name: entry.into(), workgroup_size: (0, 0, 0) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        entry_points: vec![entry].into(),
        spirv: Some(words.into()),
        ..Default::default()
    };
    // SAFETY: naga has validated the code. wgpu renumbers bindings to close gaps, and `Layouts` has none.
    Some(unsafe { gpu.device.create_shader_module_passthrough(descriptor) })
}

fn translate(wgsl: &str, entry: &str, constants: &[(&str, f64)]) -> Option<Vec<u32>> {
    let module = parse_str(wgsl).ok()?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    let constants = constants.iter().map(|&(name, value)| (name.into(), value)).collect();
    let (module, info) =
        process_overrides(&module, &info, Some((Fragment, entry)), &constants).ok()?;
    let options = spv::Options {
        flags: spv::WriterFlags::empty(),
        // Vulkan itself keeps reads of buffers within bounds.
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            image_load: BoundsCheckPolicy::Restrict,
            ..Default::default()
        },
        ..Default::default()
    };
    let stage = spv::PipelineOptions { shader_stage: Fragment, entry_point: entry.into() };
    spv::write_vec(&module, &info, &options, Some(&stage)).ok()
}

fn with_mask_as_array(words: &[u32]) -> Vec<u32> {
    const IS_MASK: [u32; 2] = [Decoration::BuiltIn as u32, BuiltIn::SampleMask as u32];
    let (header, code) = words.split_at(HEADER_WORDS);
    let mut mended = header.to_vec();
    let mut emit = |op: Op, operands: &[u32]| {
        mended.push((operands.len() as u32 + 1) << 16 | op as u32);
        mended.extend(operands);
    };
    let [one, array, pointer, mut bound] = [0, 1, 2, 3].map(|count| header[BOUND] + count);
    let (mut mask, mut unsigned) = (0, 0);
    for (op, operands) in instructions(code) {
        match (op, operands) {
            (Op::Variable, &[_, id, class]) if id == mask => {
                emit(Op::Constant, &[unsigned, one, 1]);
                emit(Op::TypeArray, &[array, unsigned, one]);
                emit(Op::TypePointer, &[pointer, class, array]);
                emit(op, &[pointer, id, class]);
            }
            (Op::Store, &[id, value]) if id == mask => {
                emit(Op::CompositeConstruct, &[array, bound, value]);
                emit(op, &[id, bound]);
                bound += 1;
            }
            _ => emit(op, operands),
        }
        match (op, operands) {
            (Op::Decorate, [id, rest @ ..]) if rest == IS_MASK => mask = *id,
            (Op::TypeInt, &[id, 32, 0]) => unsigned = id,
            _ => {}
        }
    }
    mended[BOUND] = bound;
    mended
}

/// The first word of each holds its length and its operation.
fn instructions(mut code: &[u32]) -> impl Iterator<Item = (Op, &[u32])> {
    iter::from_fn(move || {
        let first = *code.first()?;
        let instruction = code.split_off(..first as usize >> 16)?;
        Some((Op::from_u32(first & 0xffff)?, &instruction[1..]))
    })
}
