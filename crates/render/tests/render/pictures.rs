use lantern_math::Format;
use lantern_render::{Difference, Picture, Rendered, Settings, render, showcase};

use crate::set::FORMATS;

fn built_in(number: Format) -> Rendered {
    let (model, settings) = showcase();
    render(&model, &Settings { size: Some([200, 125]), samples: 2, number, ..settings }).unwrap()
}

#[test]
fn pixels_and_ray_counts_do_not_depend_on_the_threads() {
    for number in FORMATS {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| built_in(number))
        });
        assert!(one.picture == five.picture && one.rays == five.rays);
    }
}

#[test]
fn fixed_point_draws_nearly_what_floats_do() {
    let [float, fixed] = FORMATS.map(|number| built_in(number).picture);
    let psnr = Difference::between(&float, &fixed).unwrap().psnr;
    assert!(psnr > 40.0, "{psnr} dB");
}

#[test]
fn the_digest_is_the_sha256_of_the_pixels() {
    let expected = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(Picture::from_rgb([1, 1], b"abc".into()).digest(), expected);
    assert_eq!(Picture::from_rgba([1, 1], b"abc\xff".into()).digest(), expected);
}

#[test]
fn a_difference_is_measured_over_all_channels() {
    let black = Picture::from_rgb([2, 1], vec![0; 6]);
    let found =
        Difference::between(&black, &Picture::from_rgb([2, 1], vec![0, 0, 0, 255, 0, 0])).unwrap();
    assert_eq!((found.pixels, found.largest, found.mae), (1, 255, 42.5));
    assert!((found.psnr - 7.7815).abs() < 1e-4);
    assert_eq!(found.picture.bytes(), [0, 0, 0, 255, 255, 255]);
    let veiled = Picture::from_rgba([2, 1], vec![0, 0, 0, 255, 0, 0, 0, 247]);
    assert_eq!(Difference::between(&black, &veiled).unwrap().mae, 1.0);
}
