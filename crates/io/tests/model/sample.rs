//! Small files for tests to load.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use lantern_io::{LoadOptions, Loaded, Result, load_model};
use lantern_model::Mesh;
use tempfile::TempDir;

/// Files in a temporary folder, the first of which is a model.
pub struct Sample {
    pub folder: TempDir,
    pub model: PathBuf,
}

impl Sample {
    pub fn new(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        Self { model: folder.path().join(name), folder }.with(name, contents)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn try_load(&self) -> Result<Loaded> {
        load_model(&self.model, &LoadOptions::default())
    }

    pub fn load(&self) -> Loaded {
        self.try_load().unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn mesh(&self) -> Mesh {
        first_mesh(&self.load()).clone()
    }

    #[track_caller]
    pub fn assert_refused(&self, expected: &str) {
        let error = self.try_load().expect_err("the file should be refused");
        assert!(error.file().is_some());
        assert!(error.to_string().contains(expected), "{error}\nshould say: {expected}");
    }
}

pub fn first_mesh(loaded: &Loaded) -> &Mesh {
    loaded.model.shapes()[0].as_mesh().unwrap()
}

/// Each triangle's positions.
pub fn corners(mesh: &Mesh) -> Vec<[[f64; 3]; 3]> {
    mesh.triangles.iter().map(|t| t.map(|k| mesh.positions[k as usize].to_array())).collect()
}

/// The texels of [`png`]: red above blue.
pub const TEXELS: [[u8; 4]; 2] = [[255, 0, 0, 255], [0, 0, 255, 255]];

pub fn png() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(1, 2, TEXELS.concat()).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// One text as different systems and editors save it.
pub fn saved_differently(text: &str) -> Vec<String> {
    vec![
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n  "),
        text.replace(' ', "\t"),
        text.trim_end().to_owned(),
        text.to_uppercase(),
        format!("\u{feff}{text}"),
    ]
}
