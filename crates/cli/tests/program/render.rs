use std::fs;

use lantern_rt::io::load_picture;
use lantern_testkit::asset;

use crate::desk::Desk;

#[test]
fn without_a_file_the_built_in_scene_goes_to_lantern_png_and_its_digest_is_printed() {
    let desk = Desk::new();
    let printed = desk.ok("render --size 96x60 --spp 2");
    let picture = load_picture(desk.path("lantern.png")).unwrap();
    assert_eq!((printed, picture.size()), (picture.digest() + "\n", [96, 60]));
}

#[test]
fn each_flag_changes_the_picture_except_threads() {
    let desk = Desk::new();
    let digest = |flags: &str| desk.ok(&format!("render --size 64x40 {flags}"));
    let flags =
        ["", "--spp 1", "--depth 1", "--camera auto", "--orbit -30,20", "--up z", "--number q16"];
    let mut digests = flags.map(digest);
    assert_eq!(digest("--threads 3 --integrator whitted --camera main"), digests[0]);
    digests.sort();
    assert!(digests.is_sorted_by(|a, b| a < b));
}

#[test]
fn a_model_beyond_q16_is_told_its_extent_and_a_scale_that_works() {
    let desk = Desk::new();
    desk.write("field.obj", "v 0 0 0\nv 9e4 0 0\nv 0 2e4 0\nf 1 2 3\n");
    let message = "field.obj: the model measures 90000.0 × 20000.0 × 0.0, and at scale 1 it does not \
                   fit Q16 with its camera and lights; --scale 0.01 would fit it";
    desk.fails("render field.obj --number q16", message);
    desk.ok("render field.obj --number q16 --scale 0.01 --size 32x24");
}

#[test]
fn the_named_scale_is_found_in_a_narrow_range_and_is_short_when_extreme() {
    let desk = Desk::new();
    for (corners, scale) in
        [("v 3400 0 0\nv 1000 0.0002 0", "1.8"), ("v 1e-9 0 0\nv 0 1e-9 0", "1e12")]
    {
        desk.write("a.obj", format!("v 0 0 0\n{corners}\nf 1 2 3\n"));
        desk.fails("render a.obj --number q16", &format!("--scale {scale} would fit it"));
        desk.ok(&format!("render a.obj --number q16 --scale {scale} --size 8x8"));
    }
}

#[test]
fn a_texture_outside_the_model_s_folder_needs_asset_root() {
    let desk = Desk::new();
    desk.ok("render --size 4x4 -o wood.png");
    fs::create_dir(desk.path("models")).unwrap();
    desk.write("models/a.mtl", "newmtl a\nmap_Kd ../wood.png\n");
    desk.write(
        "models/a.obj",
        "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
    );
    desk.fails("render models/a.obj --size 8x8", "--asset-root");
    desk.ok("render models/a.obj --size 8x8 --asset-root .");
    desk.fails("render models/a.obj --asset-root . -o wood.png", "wood.png: this file is an input");
}

#[test]
fn q16_alone_means_whitted() {
    let desk = Desk::new();
    let digest = |flags| desk.ok(&format!("render cube.obj --size 32x24 --number q16 {flags}"));
    assert_eq!(digest(""), digest("--integrator whitted"));
}

#[test]
fn glass_too_small_for_q16_is_told_a_scale_that_brings_it_within_40_db() {
    let Some(vase) = asset("gltf/GlassVaseFlowers/GlassVaseFlowers.glb") else { return };
    let desk = Desk::new();
    fs::copy(vase, desk.path("vase.glb")).unwrap();
    desk.fails("render vase.glb --number q16", "would collapse in Q16; --scale 10000 would fit it");
    desk.ok("render vase.glb --size 160x120 -o f32.png");
    desk.ok("render vase.glb --size 160x120 -o q16.png --number q16 --scale 10000");
    desk.ok("compare f32.png q16.png --min-psnr 40");
}

/// A ray that rounding moves a little sees something that `f32` shows within a pixel of it. A hole
/// or a speck is lighter or darker than all of that.
#[test]
fn the_bunny_in_q16_has_no_holes_or_specks_and_is_within_40_db_of_f32() {
    let Some(bunny) = asset("meshes/bunny.ply") else { return };
    let desk = Desk::new();
    fs::copy(bunny, desk.path("bunny.ply")).unwrap();
    desk.ok("render bunny.ply --size 320x240 --spp 1 -o f32.png");
    desk.ok("render bunny.ply --size 1600x1200 --spp 1 -o fine.png");
    desk.ok("render bunny.ply --size 320x240 --spp 1 -o q16.png --number q16 --scale 10000");
    desk.ok("compare f32.png q16.png --min-psnr 40");
    let [fine, fixed] = ["fine.png", "q16.png"].map(|name| load_picture(desk.path(name)).unwrap());
    for (index, [red, ..]) in fixed.pixels().enumerate() {
        let (x, y) = (index % 320, index / 320);
        let near = (0..25).map(|k| fine.bytes()[3 * ((5 * y + k / 5) * 1600 + 5 * x + k % 5)]);
        let (least, most) = (near.clone().min().unwrap(), near.max().unwrap());
        assert!(red.abs_diff(red.clamp(least, most)) <= 8, "{x}, {y}: {red} among {least}..{most}");
    }
}

#[test]
fn every_public_mesh_stands_out_from_the_backdrop_without_burning_out() {
    let Some(meshes) = asset("meshes") else { return };
    let desk = Desk::new();
    for mesh in fs::read_dir(meshes).unwrap().map(|entry| entry.unwrap().path()) {
        assert!(
            desk.command("render --size 100x100 --spp 1")
                .arg(&mesh)
                .output()
                .unwrap()
                .status
                .success()
        );
        let picture = load_picture(desk.path("lantern.png")).unwrap();
        let brighter = |level| picture.pixels().filter(|pixel| pixel[0] > level).count();
        assert!((1000..7000).contains(&brighter(150)) && brighter(254) < 500, "{}", mesh.display());
    }
}
