//! Damaged files load or are refused, and never panic or hang.

use std::fs;

use lantern_math::{Q16, SplitMix64};
use lantern_model::Placement;
use serde_json::{Value, json};

use crate::sample::Sample;
use crate::{gltf, obj, ply, stl};

fn samples() -> [(&'static str, Vec<u8>); 7] {
    [
        ("a.obj", obj::text().into()),
        ("text.ply", ply::text().into()),
        ("text.stl", stl::text().into()),
        ("little.ply", ply::binary("little")),
        ("big.ply", ply::binary("big")),
        ("binary.stl", stl::binary(1)),
        ("a.glb", gltf::glb(&gltf::full())),
    ]
}

/// Whether the sample loads with these contents. If it does, its geometry must be usable.
fn loads(sample: &Sample, contents: &[u8]) -> bool {
    fs::write(&sample.model, contents).unwrap();
    match sample.try_load() {
        Ok(loaded) => {
            assert!(!loaded.model.bounds().is_empty());
            // Either may be out of range, but neither may panic.
            _ = loaded.model.evaluate::<f64>(Placement::Original);
            _ = loaded.model.evaluate::<Q16>(Placement::Centered { scale: 1.0 });
        }
        Err(error) => {
            assert_eq!(error.file(), Some(&*sample.model));
            return false;
        }
    }
    true
}

#[test]
fn a_file_cut_anywhere_before_its_last_line_is_refused() {
    for (name, whole) in samples() {
        let sample = Sample::new(name, "");
        // OBJ has no length and no end mark, so once it has a whole face it may stop.
        let spare = match name {
            "a.obj" => " 4/2/1\nf -1/1 -2/2 -4/2\n".len() + "/2/1".len(),
            "text.stl" => "solid a part\n".len(),
            "text.ply" => 1,
            _ => 0,
        };
        for length in 0..=whole.len() {
            let loads = loads(&sample, &whole[..length]);
            assert!(!loads || length >= whole.len() - spare, "{name} cut to {length}");
            assert!(loads || length < whole.len(), "{name}");
        }
    }
}

#[test]
fn corrupted_bytes_never_panic() {
    let words = [
        "-1",
        "0",
        "4294967295",
        "99999999999999999999",
        "nan",
        "1e308",
        "\n",
        " ",
        "/",
        "\\\n",
        "#",
    ];
    let mut random = SplitMix64::new(3);
    for (name, whole) in samples() {
        let (sample, mut refused) = (Sample::new(name, ""), 0);
        for _ in 0..1000 {
            let mut bytes = whole.clone();
            for _ in 0..=random.below(3) {
                let at = random.below(bytes.len() as u32) as usize;
                let word = words[random.below(words.len() as u32) as usize];
                match random.below(4) {
                    0 => bytes[at] = random.below(256) as u8,
                    1 => bytes[at] = b'0' + random.below(10) as u8,
                    2 => _ = bytes.remove(at),
                    _ => drop(bytes.splice(at..=at, word.bytes())),
                }
            }
            refused += u32::from(!loads(&sample, &bytes));
        }
        assert!((1..1000).contains(&refused), "{name}");
    }
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn no_value_for_any_gltf_number_panics() {
    let values = json!([0, 1, 2, 3, 7, 5120, 5125, -1, u32::MAX, u64::MAX, 1e308, -1e-308, null]);
    let (sample, mut whole) = (Sample::new("a.glb", ""), gltf::full());
    for place in 0..numbers(&mut whole).len() {
        for value in values.as_array().unwrap() {
            let mut document = whole.clone();
            *numbers(&mut document)[place] = value.clone();
            loads(&sample, &gltf::glb(&document));
        }
    }
}
