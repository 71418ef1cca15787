use std::fs;

use lantern_io::{LoadOptions, load_model};
use lantern_model::Material;

use crate::sample::{Sample, first_mesh, png};

/// `model/a.obj`, whose material in `model/mtl` has this texture.
fn textured(reference: &str) -> Sample {
    let obj = "mtllib mtl\\a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    Sample::new("model/a.obj", obj)
        .with("model/mtl/a.mtl", format!("newmtl m\nmap_Kd {reference}\n"))
        .with("model/mtl/t.png", png())
        .with("outside.png", png())
}

#[test]
fn every_file_of_the_model_is_listed_once_whether_read_or_not() {
    let sample = textured("../mtl/t.png");
    let root = sample.folder.path().canonicalize().unwrap();
    let expected =
        ["model/a.obj", "model/mtl/a.mtl", "model/mtl/t.png"].map(|name| root.join(name));
    assert_eq!(sample.load().files, expected);
    let options = LoadOptions { skip_textures: true, ..LoadOptions::default() };
    assert_eq!(load_model(&sample.model, &options).unwrap().files, expected);
}

#[test]
fn a_file_outside_the_models_folder_needs_an_asset_root() {
    let sample = textured("../../outside.png");
    sample.assert_refused("--asset-root");
    let asset_root = Some(sample.folder.path().to_owned());
    let loaded = load_model(&sample.model, &LoadOptions { asset_root, ..LoadOptions::default() });
    assert_eq!(loaded.unwrap().model.images().len(), 1);

    let absolute = sample.folder.path().join("outside.png");
    textured(absolute.to_str().unwrap()).assert_refused("--asset-root");
}

#[test]
#[cfg(unix)]
fn a_link_does_not_lead_out_of_the_folder() {
    let sample = textured("link.png");
    let link = sample.folder.path().join("model/mtl/link.png");
    std::os::unix::fs::symlink("../../outside.png", link).unwrap();
    sample.assert_refused("--asset-root");
}

#[test]
fn an_exporters_absolute_path_is_looked_up_by_its_file_name() {
    for reference in ["C:\\Work\\t.png", "/no/such/folder/t.png", "file:///C:/Work/t.png"] {
        assert_eq!(textured(reference).load().model.images().len(), 1, "{reference}");
    }
}

#[test]
fn a_texture_that_cannot_be_had_is_a_warning_and_a_neutral_colour() {
    let huge_tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40, 0, 0x40, 32, 0];
    for (reference, reason) in [
        ("gone.png", "cannot find"),
        ("scheme://t.png", "is a URL"),
        (".", "not a regular file"),
        ("cut.png", "cannot decode"),
        ("huge.tga", "claims 16384×16384"),
    ] {
        let sample = textured(reference).with("model/mtl/cut.png", &png()[..45]);
        let loaded = sample.with("model/mtl/huge.tga", huge_tga).load();
        assert!(loaded.warnings[0].to_string().contains(reason), "{}", loaded.warnings[0]);
        let material = &loaded.model[first_mesh(&loaded).material(0)];
        assert_eq!(*material, Material { name: "m".into(), ..Material::default() });
    }
}

#[test]
fn a_jpeg_that_is_cut_short_is_noticed_in_spite_of_a_thumbnail() {
    let noise = image::GrayImage::from_fn(64, 64, |x, y| [(x * x * 7 + y * 91) as u8].into());
    let mut plain = std::io::Cursor::new(Vec::new());
    noise.write_to(&mut plain, image::ImageFormat::Jpeg).unwrap();
    let whole = [b"\xFF\xD8\xFF\xE5\0\x06\xFF\xD8\xFF\xD9", &plain.get_ref()[2..]].concat();
    for (bytes, is_whole) in [(&whole[..], true), (&whole[..whole.len() - 100], false)] {
        let sample = textured("t.jpg").with("model/mtl/t.jpg", bytes);
        assert_eq!(sample.load().warnings.is_empty(), is_whole);
        let picture = lantern_io::load_picture(sample.folder.path().join("model/mtl/t.jpg"));
        assert_eq!(picture.is_ok(), is_whole);
    }
}

#[test]
fn a_missing_empty_or_unknown_file_says_so() {
    Sample::new("a.stl", "").assert_refused("a.stl: the file is empty");
    let sample = Sample::new("a.fbx", "x");
    sample.assert_refused("unknown model format");
    fs::remove_file(&sample.model).unwrap();
    assert_eq!(sample.try_load().unwrap_err().io_kind(), Some(std::io::ErrorKind::NotFound));
}
