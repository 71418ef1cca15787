use lantern_rt::io::{encode_png, load_picture};
use lantern_rt::render::Picture;

use crate::desk::Desk;

/// `a.png` and `b.png` differ by 12 in one of twelve values. `c.png` has another shape.
fn desk() -> Desk {
    let desk = Desk::new();
    for (name, size, last) in [("a.png", [2, 2], 0), ("b.png", [2, 2], 12), ("c.png", [4, 1], 0)] {
        desk.write(
            name,
            encode_png(&Picture::from_rgb(size, [&[0; 11][..], &[last]].concat())).unwrap(),
        );
    }
    desk
}

#[test]
fn the_exit_status_says_whether_pictures_agree() {
    let desk = desk();
    let status = |line: &str| desk.run(&format!("compare a.png {line}")).0;
    let lines =
        ["a.png", "b.png", "b.png --min-psnr 37", "b.png --min-psnr 38", "c.png --min-psnr 0"];
    assert_eq!(lines.map(status), [0, 1, 0, 1, 1]);
}

#[test]
fn digests_errors_and_a_difference_image_are_given() {
    let desk = desk();
    let (_, report, _) = desk.run("compare a.png b.png -o d.png");
    let digest = load_picture(desk.path("b.png")).unwrap().digest();
    for fact in [&format!("{digest}  b.png"), "MAE                 1.0000", "37.34 dB"] {
        assert!(report.contains(fact), "{report}");
    }
    assert_eq!(
        load_picture(desk.path("d.png")).unwrap().bytes(),
        [&[0; 9][..], &[255; 3]].concat()
    );
}

#[test]
fn a_bad_picture_is_an_error_and_not_a_difference() {
    let desk = desk();
    desk.write("cut.png", &desk.read("a.png")[..45]);
    for name in ["cut.png", "absent.png", "cube.obj"] {
        desk.fails(
            &format!("compare a.png {name} -o c.png"),
            &format!("{name}: cannot read the picture"),
        );
    }
    desk.fails("compare a.png b.png -o ./b.png", "is an input");
}
