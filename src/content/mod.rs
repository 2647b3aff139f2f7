//! PDFs, images and glTF models to pixels and meshes.
