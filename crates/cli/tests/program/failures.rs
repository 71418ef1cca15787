use crate::desk::{CUBE, Desk};

#[test]
fn a_missing_truncated_or_malformed_model_leaves_existing_output_alone() {
    let desk = Desk::new();
    desk.write("old.png", "a picture").write("old.csv", "a table").write("rays.csv", "0,0,0,1,0,0");
    desk.write("cut.stl", [&[0; 80][..], &[9, 0, 0, 0], &[0; 70]].concat());
    desk.write("wrong.obj", "v 0 0 0\nf 1 2 3\n").write("junk.glb", "glTF").write("empty.ply", "");
    for model in ["absent.obj", "cut.stl", "wrong.obj", "junk.glb", "empty.ply"] {
        for line in ["render @ -o old.png", "cast @ rays.csv -o old.csv", "info @"] {
            desk.fails(&line.replace('@', model), &format!("error: {model}: "));
        }
    }
    desk.fails("cast cube.obj absent.csv -o old.csv", "absent.csv: cannot read the rays");
}

#[test]
fn a_bad_option_is_refused_with_what_is_allowed() {
    let cases = [
        ("--size 0x4", "from 1 to 16384"),
        ("--size 99999x4", "from 1 to 16384"),
        ("--size 640", "such as 1920x1080"),
        ("--spp 0", "from 1 to 4096"),
        ("--depth 999", "at most 256"),
        ("--scale -1", "above 0"),
        ("--orbit nan,0", "finite"),
        ("--camera top", "the model has none"),
        ("--threads 0", "--threads"),
        ("-o a.jpg", "end the name in .png"),
        ("-o absent/a.png", "its folder does not exist"),
        ("-o .", "this is a folder"),
    ];
    let desk = Desk::new();
    for (flags, message) in cases {
        desk.fails(&format!("render cube.obj {flags}"), message);
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let desk = Desk::new();
    for output in ["rays.csv", "./cube.obj"] {
        desk.write("rays.csv", "0,0,0,1,0,0")
            .fails(&format!("cast cube.obj rays.csv -o {output}"), "is an input");
    }
}

#[test]
fn a_texture_is_never_overwritten_even_if_the_command_has_no_use_for_it() {
    let ply = "ply\nformat ascii 1.0\ncomment TextureFile t.png\nelement vertex 3\n\
        property float x\nproperty float y\nproperty float z\nelement face 1\n\
        property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    let gltf = r#"{"asset": {"version": "2.0"}, "images": [{"uri": "%74.png"}],
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    let desk = Desk::new();
    desk.write("a.obj", format!("mtllib a.mtl\n{CUBE}"))
        .write("a.mtl", "newmtl m\nbump -bm 2 t.png");
    desk.write("a.ply", ply).write("a.gltf", gltf).write("a.bin", [0; 36]);
    desk.write("t.png", "a texture").write("rays.csv", "0,0,0,1,0,0");
    for model in ["a.obj", "a.ply", "a.gltf"] {
        desk.fails(&format!("cast {model} rays.csv -o t.png"), "is an input");
        desk.fails(&format!("render {model} -o t.png"), "is an input");
    }
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::new();
    desk.write("rays.csv", "0,0,0,1,0,0").write("private.csv", "");
    fs::set_permissions(desk.path("private.csv"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private.csv", desk.path("link.csv")).unwrap();
    desk.ok("cast cube.obj rays.csv -o link.csv");
    assert!(desk.path("link.csv").is_symlink() && desk.read("private.csv").starts_with(b"ray,"));
    assert_eq!(fs::metadata(desk.path("private.csv")).unwrap().permissions().mode() & 0o777, 0o600);

    symlink("rays.csv", desk.path("alias.csv")).unwrap();
    desk.fails("cast cube.obj rays.csv -o alias.csv", "is an input");
}
