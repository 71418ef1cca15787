use std::f64::consts::FRAC_PI_2;

use lantern_math::Vec3;
use lantern_model::{AlphaMode, Filter, LightKind, Projection, Walls, Wrap};
use serde_json::{Value, json};

use crate::sample::{Sample, TEXELS, corners, first_mesh, png};

/// A square's corners as floats, indices for half of it, and some normalised shorts.
fn buffer() -> Vec<u8> {
    let positions =
        [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0].map(f32::to_le_bytes);
    let shorts = [0, 32767, -32768, 0].map(i16::to_le_bytes);
    [positions.as_flattened(), &[0, 1, 3, 0], shorts.as_flattened()].concat()
}

fn document() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48},
            {"buffer": 0, "byteOffset": 48, "byteLength": 3},
            {"buffer": 0, "byteOffset": 52, "byteLength": 8},
        ],
        "buffers": [{"byteLength": 60}],
    })
}

pub fn glb(document: &Value) -> Vec<u8> {
    let mut json = document.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let [total, first, second] =
        [json.len() + 88, json.len(), 60].map(|n| (n as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0"[..], &total, &first, b"JSON", &json, &second, b"BIN\0", &buffer()].concat()
}

fn edited(edit: impl FnOnce(&mut Value)) -> Sample {
    let mut document = document();
    edit(&mut document);
    Sample::new("a.glb", glb(&document))
}

/// A document that uses every feature.
pub fn full() -> Value {
    let mut d = document();
    let third = json!({"componentType": 5122, "normalized": true, "count": 4, "type": "VEC3", "sparse": {
        "count": 1,
        "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5121},
        "values": {"bufferView": 2},
    }});
    d["accessors"].as_array_mut().unwrap().push(third);
    d["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": 0}, "mode": 1},
        {"attributes": {"POSITION": 0}, "mode": 5, "material": 1},
        {"attributes": {"POSITION": 0, "NORMAL": 2}, "indices": 1, "mode": 6},
    ]);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    d["nodes"] = json!([
        {"name": "site", "translation": [500000.01, 5400000.01, 0], "scale": [2, 2, 2], "children": [1, 2]},
        {"mesh": 0, "extensions": instancing},
        {"matrix": [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 3, 1], "camera": 0,
         "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    d["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}]);
    let spot = json!({"type": "spot", "intensity": 7, "spot": {"outerConeAngle": 0.5}});
    d["extensions"] = json!({"KHR_lights_punctual": {"lights": [spot]}});
    let transform =
        json!({"offset": [0.5, 0], "rotation": FRAC_PI_2, "scale": [2, 3], "texCoord": 1});
    d["materials"] = json!([{"emissiveTexture": {"index": 1}}, {
        "alphaMode": "MASK",
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4],
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
        },
        "extensions": {
            "KHR_materials_transmission": {"transmissionFactor": 0.75},
            "KHR_materials_ior": {"ior": 1.33},
            "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.5, 0]},
        },
    }]);
    d["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1}]);
    d["samplers"] = json!([{"magFilter": 9728, "wrapS": 33648, "wrapT": 33071}]);
    let uri = format!("data:image/png;base64,{}", base64_simd::STANDARD.encode_to_string(png()));
    d["images"] = json!([{"uri": uri}, {"uri": "gone.png"}]);
    d
}

#[test]
fn a_buffer_may_be_a_chunk_a_file_or_a_data_uri() {
    let inline = format!("data:;base64,{}", base64_simd::STANDARD.encode_to_string(buffer()));
    let expected = [[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]];
    assert_eq!(corners(&edited(|_| ()).mesh()), expected);
    for uri in ["a%20b.bin", &inline] {
        let mut document = document();
        document["buffers"][0]["uri"] = json!(uri);
        let sample = Sample::new("a.gltf", format!("\u{feff}{document}")).with("a b.bin", buffer());
        assert_eq!(corners(&sample.mesh()), expected);
    }
}

#[test]
fn the_surfaces_of_a_mesh_are_joined_in_order() {
    let loaded = edited(|d| *d = full()).load();
    let mesh = first_mesh(&loaded);
    assert_eq!(mesh.triangles, [[0, 1, 2], [1, 3, 2], [5, 6, 4]]);
    assert_eq!([0, 1, 2].map(|k| loaded.model[mesh.material(k)].ior), [1.33, 1.33, 1.5]);
    assert_eq!(mesh.normals[..6], [Vec3::ZERO; 6]);
    assert_eq!(mesh.normals[6], Vec3::new(0.0, 1.0, -1.0));
}

#[test]
fn nodes_place_copies_lights_and_cameras_in_double_precision() {
    let model = edited(|d| *d = full()).load().model;
    assert_eq!((model.summary().instances, model.summary().triangles), (4, 12));
    assert_eq!(model.bounds().min, Vec3::new(500000.01, 5400000.01, 0.0));
    assert_eq!(model.bounds().size(), Vec3::new(4.0, 4.0, 0.0));
    let (light, camera) = (model.lights()[0], &model.cameras()[0]);
    assert_eq!(light.position, Vec3::new(500000.01, 5400000.01, 6.0));
    assert_eq!(light.light.kind, LightKind::Spot { inner_angle: 0.0, outer_angle: 0.5 });
    assert_eq!((camera.forward, camera.up), (Vec3::new(-1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0)));
    assert_eq!(
        camera.camera.projection,
        Projection::Perspective { vertical_fov: 0.5, aspect: None }
    );
    assert_eq!(model[model[camera.node].parent.unwrap()].name, "site");
}

#[test]
fn materials_have_their_extensions_and_only_used_images_are_read() {
    let loaded = edited(|d| *d = full()).load();
    let glass = &loaded.model[first_mesh(&loaded).material(0)];
    assert_eq!((glass.base_color, glass.alpha), (Vec3::new(0.1, 0.2, 0.3), 0.4));
    assert_eq!(glass.alpha_mode, AlphaMode::Mask { cutoff: 0.5 });
    assert_eq!((glass.transmission, glass.walls), (0.75, Walls::Solid));
    let kept = glass.absorption.map(|rate| libm::exp(-2.0 * rate));
    assert!((kept - Vec3::new(1.0, 0.5, 0.0)).max_abs() < 1e-15);

    let texture = glass.base_color_texture.unwrap();
    let mapping = texture.mapping;
    assert_eq!(loaded.model[texture.image].texels(), TEXELS);
    assert_eq!(
        (mapping.uv_set, mapping.wrap, mapping.filter),
        (1, [Wrap::Mirror, Wrap::Clamp], Filter::Nearest)
    );
    let rounded = mapping.transform.map(|row| row.map(|value| (value * 1e9).round() / 1e9));
    assert_eq!(rounded, [[0.0, 3.0, 0.5], [-2.0, 0.0, 0.0]]);
    assert!(loaded.warnings.is_empty());
}

#[test]
fn a_deep_hierarchy_needs_no_deep_stack() {
    let chain = (1..50_000).map(|k| json!({"children": [k], "translation": [1, 0, 0]}));
    let model = edited(|d| d["nodes"] = chain.chain([json!({"mesh": 0})]).collect()).load().model;
    assert_eq!(model.bounds().max.x, 50_000.0);
}

#[test]
fn faults_are_reported_with_the_item_at_fault() {
    edited(|d| d["nodes"][0]["children"] = json!([0]))
        .assert_refused("node 0: it is its own ancestor");
    edited(|d| d["nodes"][0]["mesh"] = json!(9)).assert_refused("node 0: there is no mesh 9");
    edited(|d| d["nodes"][0]["rotation"] = json!([0, 0, 0, 0]))
        .assert_refused("node 0: a transform");
    edited(|d| d["accessors"][0]["count"] = json!(3))
        .assert_refused("mesh 0: a primitive uses vertex 3");
    edited(|d| d["accessors"][0]["count"] = json!(5)).assert_refused("accessor 0: its 5 elements");
    edited(|d| d["accessors"][0]["type"] = json!("VEC2")).assert_refused("accessor 0: its type");
    edited(|d| d["bufferViews"][0]["byteLength"] = json!(u32::MAX)).assert_refused("buffer view 0");
    edited(|d| d["buffers"][0]["uri"] = json!("gone.bin")).assert_refused("buffer 0: cannot find");
    edited(|d| d["extensionsRequired"] = json!(["EXT_new"])).assert_refused("\"EXT_new\"");
    edited(|d| d["meshes"][0]["primitives"][0]["mode"] = json!(0)).assert_refused("no surfaces");
    let old = r#"{"nodes": {}, "asset": {"version": "1.0"}}"#;
    Sample::new("a.gltf", old).assert_refused("only glTF 2");
}

#[test]
fn transforms_that_overflow_together_are_refused() {
    let nodes =
        json!([{"scale": [1e200, 1, 1], "children": [1]}, {"scale": [1e200, 1, 1], "mesh": 0}]);
    edited(|d| d["nodes"] = nodes).assert_refused("node 1: a transform is not finite");
}

#[test]
fn geometry_far_larger_than_its_file_is_refused() {
    let zeros = json!({"componentType": 5125, "count": 3_000_000_000_u32, "type": "SCALAR"});
    edited(|d| d["accessors"][1] = zeros).assert_refused("the limit");
    let zeros = json!({"componentType": 5126, "count": 3_000_000_000_u32, "type": "VEC3"});
    let many = edited(|d| {
        d["accessors"][0] = zeros;
        d["nodes"][0] = full()["nodes"][1].take();
    });
    many.assert_refused("the limit");
}
