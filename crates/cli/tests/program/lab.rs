use lantern_rt::io::load_picture;

use crate::desk::Desk;

#[test]
fn each_experiment_prints_a_table_and_writes_the_files_that_it_names() {
    let desk = Desk::new();
    for name in ["primitives", "faceting", "optics", "mirror", "glass", "acne"] {
        let printed = desk.ok(&format!("lab {name} --size 24x18 --out new/{name}"));
        let (tables, files) = printed.split_once(&format!("Wrote to new/{name}: ")).unwrap();
        assert!(tables.lines().count() > 5 && files.contains(".csv"), "{printed}");
        assert!(files.contains(&format!("{name}.json")));
        for file in files.trim().split(", ") {
            assert!(!desk.read(&format!("new/{name}/{file}")).is_empty());
        }
    }
}

#[test]
fn render_gives_the_mirror_experiment_s_picture() {
    let desk = Desk::new();
    let printed = desk.ok("lab mirror --size 64x48 --out .");
    let flags = "--size 64x48 --number q16 --spp 1 --depth 1";
    let digest = desk.ok(&format!("render --built-in reference {flags}"));
    assert!(printed.contains(&digest));
    assert_eq!(load_picture(desk.path("lantern.png")).unwrap().bytes(), desk.read("mirror.rgb"));
    assert_ne!(desk.ok(&format!("render --built-in reference-analytic {flags}")), digest);
}

#[test]
fn a_bad_size_or_folder_is_refused() {
    let desk = Desk::new();
    desk.fails("lab mirror --size 0x10", "from 1 to 2048");
    desk.fails("lab faceting --size 4000x3000", "from 1 to 2048");
    desk.fails("lab optics --out cube.obj", "cube.obj: cannot create this folder");
}
