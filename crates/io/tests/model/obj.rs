use std::fmt::Write;

use lantern_math::Vec3;
use lantern_model::{AlphaMode, Material, MaterialId, Walls, Wrap};

use crate::sample::{Sample, TEXELS, corners, first_mesh, png, saved_differently};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

pub fn text() -> String {
    format!(
        "# a title\n{SQUARE}vt 0 0\nvt 1 1\nvn 0 0 1\ns 1\nf 1/1/1 2/1/1 3/2/1 4/2/1\nf -1/1 -2/2 -4/2\n"
    )
}

fn obj(rest: &str) -> Sample {
    Sample::new("a.obj", format!("{SQUARE}{rest}"))
}

fn material(mtl: &str) -> Material {
    let sample = obj("mtllib a.mtl\nusemtl m\nf 1 2 3\n").with("a.mtl", format!("newmtl m\n{mtl}"));
    let loaded = sample.with("a b.png", png()).load();
    loaded.model[first_mesh(&loaded).material(0)].clone()
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let clean = Sample::new("a.obj", text()).mesh();
    for variant in saved_differently(&text()) {
        assert_eq!(Sample::new("A.OBJ", &variant).mesh(), clean, "{variant:?}");
    }
    let utf16 = format!("\u{feff}{}", text());
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Sample::new("a.obj", utf16).mesh(), clean);
    assert_eq!(Sample::new("a.obj", text().replace(" 3/2/1", "\\\r\n3/2/1")).mesh(), clean);
}

#[test]
fn coordinates_keep_every_digit() {
    let mesh = obj("v 500000.123456789 5400000.987654321 1e-40\nf 1 2 5\n").mesh();
    assert_eq!(mesh.positions[4], Vec3::new(500000.123456789, 5400000.987654321, 1e-40));
}

#[test]
fn triangles_lead_back_to_their_face_and_material() {
    let sample =
        obj("mtllib a.mtl\nf 1 2 3 4\nusemtl b c\nf 1 2\nf 1 2 3\ng x\nusemtl a\nf 1 2 3 4\n");
    let loaded = sample.with("a.mtl", "newmtl a\nnewmtl unused\nnewmtl b c \n").load();
    let mesh = first_mesh(&loaded);
    let source = |k| (mesh.face(k), loaded.model[mesh.material(k)].name.as_str());
    assert_eq!([0, 1, 2, 3, 4].map(source), [(0, ""), (0, ""), (2, "b c"), (3, "a"), (3, "a")]);
    assert_eq!((loaded.model.summary().instances, loaded.model.summary().materials), (1, 2));
}

#[test]
fn each_corner_keeps_its_own_uv_across_a_seam() {
    let mesh = obj("vt 0.25 0\nvt 0.75 0\nf 1/1 2/1 3/1\nf 1/2 3/2 4/2\n").mesh();
    let us = mesh.triangles.iter().map(|t| t.map(|k| mesh.uv_sets[0][k as usize][0]));
    assert_eq!(us.collect::<Vec<_>>(), [[0.25; 3], [0.75; 3]]);
    assert_eq!(corners(&mesh), corners(&obj("f 1 2 3 4\n").mesh()));
}

#[test]
fn normals_are_smooth_only_within_a_smoothing_group() {
    let normal = |group| {
        let mesh = obj(&format!("v 0 0 1\ns 1\nf 1 2 4\ns {group}\nf 1 5 2\n")).mesh();
        mesh.normals[mesh.triangles[1][0] as usize]
    };
    assert_eq!(normal("1"), Vec3::new(0.0, 1.0, 1.0).normalize());
    assert_eq!(normal("2"), Vec3::new(0.0, 1.0, 0.0));
    assert_eq!(normal("off"), Vec3::ZERO);
}

#[test]
fn vertex_colours_become_linear() {
    let colors = obj("v 2 2 2 1 0.5 0\nf 1 2 5\n").mesh().colors;
    assert_eq!(colors[0], [1.0; 4]);
    assert!(colors[4][0] == 1.0 && (colors[4][1] - 0.21404).abs() < 1e-5 && colors[4][2] == 0.0);
}

#[test]
fn relative_indices_and_materials_hold_across_the_pieces_of_a_large_file() {
    let mut text = String::from("mtllib a.mtl\n");
    for k in 0..20_000 {
        let name = k / 7 % 2;
        writeln!(text, "v {k} 0 0\nv {k} 1 0\nv {k} 0 1\nusemtl {name}\nf -3 -2 -1").unwrap();
    }
    let loaded = Sample::new("a.obj", &text).with("a.mtl", "newmtl 0\nnewmtl 1\n").load();
    let mesh = first_mesh(&loaded);
    for k in 0..20_000 {
        assert_eq!(mesh.triangles[k as usize], [3 * k, 3 * k + 1, 3 * k + 2]);
        assert_eq!(loaded.model[mesh.material(k)].name, (k / 7 % 2).to_string());
    }
    Sample::new("a.obj", text + "f 1 2 x\n").assert_refused("line 100002: expected a corner");
}

#[test]
fn faults_are_reported_with_their_line() {
    obj("f 1 2 5\n").assert_refused("a.obj: line 5: a face uses vertex 5, but the file has 4");
    obj("f 1 2 \\\n3\nf 0 1 2\n").assert_refused("line 7: a face uses vertex 0");
    obj("f -5 1 2\n").assert_refused("line 5: a face uses vertex -5");
    obj("vn 0 0 1\nf 1//2 2//1 3//1\n").assert_refused("line 6: a face uses normal 2");
    obj("v 0 nan 0\n").assert_refused("line 5: a vertex is not finite");
    obj("v 0,5 0 0\n").assert_refused("write decimals with a point");
    obj("f 1 2").assert_refused("cut short");
    obj("l 1 2\n").assert_refused("no surfaces");
}

#[test]
fn a_missing_library_is_a_warning_and_a_neutral_material() {
    let loaded = obj("mtllib gone.mtl\nusemtl m\nf 1 2 3\n").load();
    assert_eq!(first_mesh(&loaded).material(0), MaterialId::NEUTRAL);
    assert!(matches!(&loaded.warnings[..], [only] if only.to_string().contains("gone.mtl")));
}

#[test]
fn illumination_models_become_mirrors_glass_and_blending() {
    assert_eq!(material("Kd 0.1 0.2 0.3").base_color, Vec3::new(0.1, 0.2, 0.3));
    assert_eq!(material("Ks 0.5\nillum 3").reflectivity, 0.5);
    assert_eq!(material("Ks 0.5\nillum 2").reflectivity, 0.0);
    let glass = material("d 0.25\nNi 1.3\nillum 7");
    assert_eq!((glass.transmission, glass.ior, glass.walls), (0.75, 1.3, Walls::Solid));
    assert_eq!(material("Tf 1 1 1\nillum 4").transmission, 0.0);
    let faded = material("Tr 0.25");
    assert_eq!((faded.alpha, faded.alpha_mode), (0.75, AlphaMode::Blend));
    assert_eq!(material("Tr 1").alpha_mode, AlphaMode::Opaque);
}

#[test]
fn a_map_has_options_and_its_v_points_up() {
    let texture = material("map_Kd -s 2 4 1 -o 0.5 0.25 -clamp on a b.png").base_color_texture;
    let mapping = texture.unwrap().mapping;
    assert_eq!(mapping.transform, [[2.0, 0.0, 0.5], [0.0, -4.0, 0.75]]);
    assert_eq!(mapping.wrap, [Wrap::Clamp; 2]);
}

#[test]
fn an_image_is_decoded_once_and_only_if_a_face_uses_it() {
    let mtl = "newmtl a\nmap_Kd t.png\nnewmtl b\nmap_Kd ./t.png\nnewmtl c\nmap_Kd gone.png\n";
    let sample = obj("mtllib a.mtl\nusemtl a\nf 1 2 3\nusemtl c\nusemtl b\nf 1 3 4\n");
    let loaded = sample.with("a.mtl", mtl).with("t.png", png()).load();
    assert!(matches!(loaded.model.images(), [only] if only.texels() == TEXELS));
    assert!(loaded.warnings.is_empty());
}

#[test]
fn a_keyword_run_together_with_its_numbers_is_refused() {
    for line in ["v0 0 9", "v\u{a0}0 0 9", "vn.5 0 0", "f1 3 2"] {
        let text = format!("{line}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        Sample::new("a.obj", text).assert_refused("a space after the keyword");
    }
}
