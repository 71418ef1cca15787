use crate::sample::{Sample, corners, saved_differently};

const FACET: &str = "facet normal 0 0 1\n outer loop\n  vertex 0 0 0.5\n  vertex 1 0 0.5\n  vertex 0 1 0.5\n endloop\nendfacet\n";
const TRIANGLE: [[f64; 3]; 3] = [[0.0, 0.0, 0.5], [1.0, 0.0, 0.5], [0.0, 1.0, 0.5]];

pub fn text() -> String {
    format!("solid a part\n{FACET}endsolid a part\n")
}

pub fn binary(count: u32) -> Vec<u8> {
    let mut file = format!("{:80}", "solid, but binary").into_bytes();
    file.extend(count.to_le_bytes());
    file.extend([0; 12]);
    file.extend(TRIANGLE.as_flattened().iter().flat_map(|&value| (value as f32).to_le_bytes()));
    file.extend([0; 2]);
    file
}

#[test]
fn every_encoding_and_way_of_saving_gives_the_same_mesh() {
    let texts = saved_differently(&text()).into_iter().map(String::into_bytes);
    for variant in texts.chain([binary(1), [binary(1), vec![0; 7]].concat()]) {
        assert_eq!(corners(&Sample::new("a.stl", variant).mesh()), [TRIANGLE]);
    }
}

#[test]
fn a_large_file_of_many_solids_is_one_mesh() {
    assert_eq!(corners(&Sample::new("a.stl", text().repeat(5000)).mesh()), [TRIANGLE; 5000]);
}

#[test]
fn faults_are_reported_with_their_place() {
    let changed = |from, to| Sample::new("a.stl", text().replace(from, to));
    changed("vertex 1 0", "vertex 1 inf").assert_refused("line 5: a vertex is not finite");
    changed(" endloop", "vertex 1 1 1").assert_refused("line 7: expected \"endloop\"");
    changed("endsolid a part", "").assert_refused("cut short");
    changed(FACET, "").assert_refused("no surfaces");
    Sample::new("a.stl", binary(u32::MAX)).assert_refused("claims 4294967295 facets");
}
