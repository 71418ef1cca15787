use std::fmt::Write;

use crate::sample::{Sample, corners, first_mesh, png, saved_differently};

const VERTICES: &str = "element vertex 4\nproperty double x\nproperty float y\nproperty short z\n";
const FACES: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const POINTS: &str = "0.1 0 -2\n1 0 -2\n1 1 -2\n0.1 1 -2\n";

fn ascii(header: &str, body: &str) -> String {
    format!("ply\nformat ascii 1.0\n{header}end_header\n{body}")
}

fn ply(header: &str, body: &str) -> Sample {
    Sample::new("a.ply", ascii(header, body))
}

pub fn text() -> String {
    ascii(&format!("{VERTICES}{FACES}"), &format!("{POINTS}4 0 1 2 3\n"))
}

pub fn binary(order: &str) -> Vec<u8> {
    let mut file = format!("ply\nformat binary_{order}_endian 1.0\n{VERTICES}{FACES}end_header\n")
        .into_bytes();
    let mut put = |little: &[u8]| match order {
        "big" => file.extend(little.iter().rev()),
        _ => file.extend(little),
    };
    for (x, y) in [(0.1_f64, 0.0_f32), (1.0, 0.0), (1.0, 1.0), (0.1, 1.0)] {
        put(&x.to_le_bytes());
        put(&y.to_le_bytes());
        put(&(-2_i16).to_le_bytes());
    }
    put(&[4]);
    (0..4_i32).for_each(|k| put(&k.to_le_bytes()));
    file
}

#[test]
fn every_encoding_and_way_of_saving_gives_the_same_mesh() {
    let clean = Sample::new("a.ply", text()).mesh();
    assert_eq!(corners(&clean)[1], [[0.1, 0.0, -2.0], [1.0, 1.0, -2.0], [0.1, 1.0, -2.0]]);
    let texts = saved_differently(&text()).into_iter().map(String::into_bytes);
    for variant in texts.chain([binary("little"), binary("big")]) {
        assert_eq!(Sample::new("a.ply", variant).mesh(), clean);
    }
}

#[test]
fn unknown_elements_and_properties_are_skipped() {
    let header =
        format!("element e 1\nproperty list int float q\n{FACES}property int flags\n{VERTICES}");
    let mesh = ply(&header, &format!("2 0.5 0.5\n4 0 1 2 3 7\n{POINTS}")).mesh();
    assert_eq!(mesh, Sample::new("a.ply", text()).mesh());
}

#[test]
fn strips_keep_one_winding() {
    let header = format!("{VERTICES}element tristrips 1\nproperty list int int vertex_indices\n");
    let mesh = ply(&header, &format!("{POINTS}8 0 1 3 2 -1 0 1 2\n")).mesh();
    assert_eq!(mesh.triangles, [[0, 1, 3], [1, 2, 3], [0, 1, 2]]);
}

#[test]
fn faces_keep_their_own_colours_uvs_and_textures() {
    let faces = FACES.replace('1', "2");
    let rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    let body = format!("{POINTS}3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n");
    let mesh = ply(&format!("{VERTICES}{faces}{rgb}"), &body).mesh();
    let reds = mesh.triangles.iter().map(|t| t.map(|k| mesh.colors[k as usize][0]));
    assert_eq!(reds.collect::<Vec<_>>(), [[1.0; 3], [0.0; 3]]);

    let uvs = "property list uchar float texcoord\nproperty int texnumber\n";
    let header =
        format!("comment TextureFile gone.png\ncomment TextureFile t.png\n{VERTICES}{faces}{uvs}");
    let body = format!("{POINTS}3 0 1 2 6 1 2 3 4 5 6 1\n3 0 2 3 6 7 8 5 6 9 9 0\n");
    let loaded = ply(&header, &body).with("t.png", png()).load();
    let mesh = first_mesh(&loaded);
    let us = mesh.triangles.iter().map(|t| t.map(|k| mesh.uv_sets[0][k as usize][0]));
    assert_eq!(us.collect::<Vec<_>>(), [[1.0, 3.0, 5.0], [7.0, 5.0, 9.0]]);
    let is_textured = |k| loaded.model[mesh.material(k)].base_color_texture.is_some();
    assert_eq!(([0, 1].map(is_textured), loaded.warnings.len()), ([true, false], 1));
}

#[test]
fn records_stay_in_order_across_the_blocks_of_a_large_file() {
    let mut body = String::new();
    (0..10_000).for_each(|k| writeln!(body, "{k} 0 0").unwrap());
    let mesh = ply(&(VERTICES.replace('4', "10000") + FACES), &(body + "3 0 1 9999\n")).mesh();
    assert!(mesh.positions.iter().map(|p| p.x).eq((0..10_000).map(f64::from)));
}

#[test]
fn faults_are_reported_with_their_place() {
    let changed = |from, to| Sample::new("a.ply", text().replace(from, to));
    changed("2 3\n", "2 4\n").assert_refused("line 14: it uses vertex 4, but there are 4");
    changed("2 3\n", "2 -1\n").assert_refused("line 14: it uses vertex -1");
    changed("1 1 -2", "1 1 -2 9").assert_refused("line 12: expected only the values");
    changed("1 1 -2", "1 nan -2").assert_refused("vertex 2 is not finite");
    changed("vertex 4", "vertex 4000000000").assert_refused("claims 4000000000");
    changed("face 1", "face 2").assert_refused("cut short");
    changed("short", "long").assert_refused("line 6: expected a type");
    changed("ply", "obj").assert_refused("not a PLY file");
    let whole = binary("big");
    Sample::new("a.ply", &whole[..whole.len() - 1]).assert_refused("face 0: the file ends here");
}

#[test]
fn a_declaration_run_together_with_its_keyword_is_refused() {
    let text = "ply\nformat ascii 1.0\nelement vertex 0\nproperty\u{a0}float x\nend_header\n";
    Sample::new("a.ply", text).assert_refused("a plain space after the keyword");
}
