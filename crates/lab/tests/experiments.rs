//! The experiments against Leeting Yan's published figures, and against geometry.

use lantern_lab::{Experiment, Report, Size};
use lantern_rt::math::SplitMix64;
use serde_json::{Value, json};

fn results(experiment: Experiment, name: &str, size: [u32; 2]) -> (Value, Report) {
    let report = experiment.run(Size::new(size).unwrap()).unwrap();
    (serde_json::from_slice(report.file(&format!("{name}.json")).unwrap()).unwrap(), report)
}

fn rows(table: &Value) -> impl Iterator<Item = &Value> {
    let rows = table.as_array().unwrap();
    assert!(!rows.is_empty());
    rows.iter()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_primitives_give_the_published_hits_in_every_format() {
    let (found, _) = results(Experiment::Primitives, "primitives", [1, 1]);
    let expected = [
        ("sphere/hit", Some(2.0), None),
        ("sphere/miss", None, None),
        ("sphere/behind", None, None),
        ("plane/hit", Some(1.0), None),
        ("plane/parallel", None, None),
        ("plane/behind", None, None),
        ("triangle/hit", Some(1.0), Some(0.25)),
        ("triangle/coplanar", None, None),
        ("triangle/outside", None, None),
    ];
    for (format, one) in [("f32", 1.0), ("f64", 1.0), ("q16", 65536.0)] {
        let cases = rows(&found[format]).map(|row| {
            let [t, u, v] = ["t", "u", "v"].map(|key| row[key].as_f64().map(|x| x / one));
            assert_eq!(u, v);
            (row["case"].as_str().unwrap(), t, u)
        });
        assert_eq!(cases.collect::<Vec<_>>(), expected, "{format}");
    }
}

#[test]
fn the_optics_give_the_published_figures() {
    let (found, report) = results(Experiment::Optics, "optics", [1, 1]);
    let published = json!({
        "reflect_max_unit_err": 55, "reflect_mean_unit_err": 4.6565,
        "refract_ok": 1035, "refract_tir": 3061,
        "refract_max_unit_err": 46, "refract_mean_unit_err": 5.4444,
        "pow5_diff_count": 429, "pow5_max_abs_diff": 1,
        "fmul_commutativity_diff": 0, "fmul_associativity_diff": 979,
    });
    for (key, value) in published.as_object().unwrap() {
        assert_eq!(&found[key], value, "{key}");
    }
    let probes = &found["probes"];
    assert!(rows(&probes["pow5"]).map(|probe| &probe["x"]).eq(&[26814, 1760, 47701, 22141]));
    assert_eq!(probes["reflect"][0]["d"], json!([-11171, -58182, 28019]));
    assert_eq!(probes["reflect"][0]["result"], json!([27538, -41995, -42107]));
    let snell = "material,eta_q16,cos_theta_c_formula,cos_theta_c_sweep,theta_c_deg\n\
                 water,87381,43347,43348,48.5915\n\
                 glass,98304,48847,48848,41.8112\n\
                 diamond,158597,59678,59680,24.4097\n";
    assert_eq!(str::from_utf8(report.file("snell.csv").unwrap()), Ok(snell));
}

#[test]
fn a_digest_covers_every_result_as_little_endian_integers() {
    use sha2::{Digest, Sha256};
    let (mut random, mut hash) = (SplitMix64::new(20261015), Sha256::new());
    for x in (0..4096).map(|_| random.next_u64() >> 48) {
        let fourth = ((x * x) >> 16).pow(2) >> 16;
        hash.update((((fourth * x) >> 16) as i32).to_le_bytes());
    }
    let hex: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(results(Experiment::Optics, "optics", [1, 1]).0["pow5_chain_digest"], hex);
}

#[test]
fn the_mesh_is_never_nearer_than_the_sphere_nor_farther_than_its_inner_ball_allows() {
    let (found, _) = results(Experiment::Faceting, "faceting", [640, 480]);
    // The mesh holds a ball of 0.9428 r. A ray that misses it crosses under ⅔ r of the sphere.
    assert!(found["level"] == 2 && number(&found["max_permille"]) <= 667.0);
    for level in rows(&found["levels"]) {
        // Rounding can leave a vertex up to 4 raw units outside the sphere.
        assert!(number(&level["min_diff_raw"]) >= -4.0, "{level}");
        assert!(number(&level["mesh_rays"]) <= number(&level["analytic_rays"]));
    }
    let means: Vec<_> =
        rows(&found["levels"]).map(|level| number(&level["mean_permille"])).collect();
    assert!(means.len() == 7 && means.is_sorted_by(|coarse, fine| *coarse > 2.0 * fine));
}

#[test]
fn every_surface_that_the_camera_sees_gets_one_reflection_and_the_sky_none() {
    let (found, report) = results(Experiment::Mirror, "mirror", [80, 60]);
    let [plain, shiny] = ["baseline.rgb", "mirror.rgb"].map(|name| report.file(name).unwrap());
    let changed = plain.chunks(3).zip(shiny.chunks(3)).filter(|(a, b)| a != b).count();
    assert_eq!(found["images"][0]["reflection_rays"], 0);
    assert_eq!(found["images"][1]["reflection_rays"], changed);
    assert!(changed > 2400 && plain[..240] == shiny[..240]);
}

#[test]
fn glass_is_entered_at_front_faces_and_left_at_back_faces() {
    let (found, _) = results(Experiment::Glass, "glass", [8, 6]);
    let pick = |table: &str, body: &str, ray: &str, keys: &[&str]| -> Value {
        let chosen = rows(&found[table]).filter(|row| row["body"] == body && row["ray"] == ray);
        chosen.map(|row| keys.iter().map(|&key| row[key].clone()).collect::<Value>()).collect()
    };
    let ends = ["t", "t_exit"];
    assert_eq!(pick("intervals", "ball", "axial", &ends), json!([[4.0, 6.0]]));
    // 5 ∓ √¾
    assert_eq!(pick("intervals", "ball", "oblique", &ends), json!([[4.134, 5.866]]));
    assert_eq!(pick("intervals", "shell", "axial", &ends), json!([[4.0, 4.0625], [5.9375, 6.0]]));
    let sides = pick("paths", "ball", "axial", &["t", "front_face", "eta"]);
    assert_eq!(sides, json!([[4.0, true, 0.6667], [2.0, false, 1.5]]));
    // At the hollow the sine is 31/32 ÷ 1.5 ÷ 15/16, which is above 1 / 1.5.
    let caught = pick("paths", "shell", "grazing", &["front_face", "total_reflection"]);
    assert_eq!(caught, json!([[true, false], [false, true], [false, false]]));
}

#[test]
fn spawn_has_no_acne_and_every_other_start_has_some() {
    let (found, _) = results(Experiment::Acne, "acne", [320, 240]);
    assert!(
        rows(&found["scenes"]).all(|row| number(&row["shadow_rays"]) > 5000.0 && row["spawn"] == 0)
    );
    for start in ["hit_point", "fixed_t_min", "normal_offset"] {
        assert!(rows(&found["scenes"]).any(|row| number(&row[start]) > 1000.0), "{start}");
    }
}
