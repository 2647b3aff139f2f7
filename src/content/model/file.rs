//! A glTF file that has been checked, and the bytes that it refers to.

use std::{cell::OnceCell, path::Path};

use gltf::{Document, Gltf, buffer, image::Source};
use serde::Deserialize;

use super::meshopt::Compressed;
use crate::{
    content::{
        Picture,
        bytes::Bytes,
        failure::{self, damaged},
    },
    diagnostic::{Diagnostic, Result},
    source::{self, Files},
};

const DRACO: &str = "KHR_draco_mesh_compression";
const WEBP: &str = "EXT_texture_webp";
const SUPPORTED: [&str; 5] =
    ["KHR_mesh_quantization", "KHR_texture_transform", WEBP, MESHOPT[0], MESHOPT[1]];
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

type Lazy<T> = OnceCell<Result<T>>;

pub struct File<'a> {
    path: &'a Path,
    files: &'a Files,
    pub document: Document,
    blob: Vec<u8>,
    buffers: Vec<Lazy<Vec<u8>>>,
    decompressed_views: Vec<Lazy<Vec<u8>>>,
    pictures: Vec<Lazy<Picture>>,
}

impl<'a> File<'a> {
    pub fn open(path: &'a Path, files: &'a Files) -> Result<Self> {
        let bytes = files.bytes(path)?;
        if bytes.is_empty() {
            return Err(failure::empty());
        }
        let parsed = if bytes.starts_with(b"glTF") {
            Gltf::from_slice_without_validation(&bytes)
        } else {
            Gltf::from_slice_without_validation(encoding_rs::UTF_8.decode(&bytes).0.as_bytes())
        };
        let Gltf { document, blob } = parsed.map_err(damaged)?;
        let document = checked(document.into_json())?;
        Ok(Self {
            path,
            files,
            blob: blob.unwrap_or_default(),
            buffers: vec![OnceCell::new(); document.buffers().len()],
            decompressed_views: vec![OnceCell::new(); document.views().len()],
            pictures: vec![OnceCell::new(); document.images().len()],
            document,
        })
    }

    pub fn picture(&self, image: &gltf::Image) -> Result<Picture> {
        let read = || {
            let bytes = match image.source() {
                Source::View { view, .. } => Bytes::Memory(self.view(&view)?.to_vec()),
                Source::Uri { uri, .. } => self.linked(uri)?,
            };
            let name = match &bytes {
                Bytes::File(path) => path.display().to_string(),
                _ => format!("image {} of {}", image.index(), self.path.display()),
            };
            Ok(Picture::raster(name, bytes, self.files))
        };
        self.pictures[image.index()].get_or_init(read).clone()
    }

    fn linked(&self, uri: &str) -> Result<Bytes> {
        Bytes::linked(source::folder_of(self.path), uri)
    }

    pub fn view(&self, view: &buffer::View) -> Result<&[u8]> {
        let Some(description) = MESHOPT.iter().find_map(|name| view.extension_value(name)) else {
            return self.slice(&view.buffer(), view.offset(), view.length());
        };
        let bytes = self.decompressed_views[view.index()].get_or_init(|| {
            let packed = Compressed::deserialize(description).map_err(damaged)?;
            let buffer = self.document.buffers().nth(packed.buffer);
            let buffer =
                buffer.ok_or_else(|| damaged(format!("there is no buffer {}", packed.buffer)))?;
            packed.decode(self.slice(&buffer, packed.byte_offset, packed.byte_length)?)
        });
        bytes.as_deref().map_err(Clone::clone)
    }

    fn slice(&self, buffer: &buffer::Buffer, start: usize, length: usize) -> Result<&[u8]> {
        let bytes = match buffer.source() {
            buffer::Source::Bin => &self.blob,
            buffer::Source::Uri(uri) => {
                let read = self.buffers[buffer.index()].get_or_init(|| match self.linked(uri)? {
                    Bytes::File(path) => self.files.bytes(&path),
                    embedded => Ok(embedded.all()?.into_owned()),
                });
                read.as_ref().map_err(Clone::clone)?
            }
        };
        let slice = bytes.get(start..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| damaged(format!("buffer {} is too short", buffer.index())))
    }
}

fn checked(mut root: gltf::json::Root) -> Result<Document> {
    std::mem::take(&mut root.extensions_required).iter().try_for_each(|name| support(name))?;
    for texture in &mut root.textures {
        let webp = texture.extensions.as_ref().and_then(|it| it.others.get(WEBP));
        if let Some(source) = webp.and_then(|webp| webp["source"].as_u64()) {
            texture.source = gltf::json::Index::new(source as u32);
        }
    }
    // Validation itself would panic on these.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut accessors = primitives.flat_map(|it| it.attributes.values()).map(|it| it.value());
    if let Some(index) = accessors.find(|index| *index >= root.accessors.len()) {
        return Err(damaged(format!("there is no accessor {index}")));
    }
    Document::from_json(root).map_err(|error| match error {
        gltf::Error::Validation(faults) => damaged(format!("{}: {}", faults[0].0, faults[0].1)),
        _ => damaged(error),
    })
}

fn support(extension: &str) -> Result<()> {
    // This one holds the material's picture; the others of its kind only add to the lighting.
    let is_lighting = extension != "KHR_materials_pbrSpecularGlossiness"
        && (extension.starts_with("KHR_materials_") || extension.starts_with("KHR_lights_"));
    if is_lighting || SUPPORTED.contains(&extension) {
        Ok(())
    } else if extension == DRACO {
        Err(Diagnostic::new(format!("it is compressed with Draco ({DRACO})")).help(
            "export it without Draco: in Blender, untick Data > Compression; \
             or run `gltf-transform copy in.glb out.glb`",
        ))
    } else {
        Err(Diagnostic::new(format!("it needs {extension}, which is not supported"))
            .help("export it without that extension"))
    }
}
