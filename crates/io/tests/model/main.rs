//! The model readers, through `load_model`.

mod assets;
mod damage;
mod folder;
mod gltf;
mod obj;
mod ply;
mod polygons;
mod sample;
mod stl;
