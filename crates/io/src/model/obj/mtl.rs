//! MTL material libraries, mapped on to the metal-roughness material.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use lantern_math::{Number, Vec3};
use lantern_model::{AlphaMode, Mapping, Material, MaterialId, Walls, Wrap};

use crate::model::cursor::{self, Cursor};
use crate::model::folder::File;
use crate::model::loading::Loading;
use crate::model::textures::{Request, Slot, upward_mapping};
use crate::{Error, Result};

/// The materials of all the libraries that an OBJ file names.
#[derive(Default)]
pub(super) struct Library {
    definitions: HashMap<String, Definition>,
    files: HashSet<PathBuf>,
    /// Whether a warning already explains why materials may be undefined.
    is_incomplete: bool,
}

/// One `newmtl` block, in the format's own terms.
#[derive(Default)]
struct Definition {
    file: PathBuf,
    kd: Option<Vec3<f64>>,
    ks: Option<Vec3<f64>>,
    ke: Option<Vec3<f64>>,
    tf: Option<Vec3<f64>>,
    ns: Option<f64>,
    ni: Option<f64>,
    d: Option<f64>,
    tr: Option<f64>,
    pr: Option<f64>,
    pm: Option<f64>,
    illum: Option<f64>,
    map_kd: Option<Map>,
    map_ke: Option<Map>,
    map_d: Option<Map>,
}

struct Map {
    name: String,
    mapping: Mapping,
}

impl Library {
    /// Reads what follows `mtllib`: one name, which may have spaces, or several that end in `.mtl`.
    pub fn read(&mut self, names: &str, loading: &mut Loading) -> Result<()> {
        let words = names.split_ascii_whitespace();
        let is_list = words.clone().all(|word| word.to_ascii_lowercase().ends_with(".mtl"));
        for name in if is_list { words.collect() } else { vec![names.trim_matches('"')] } {
            match loading.folder.read(name, None)? {
                Ok(file) if self.files.insert(file.path.clone()) => self.parse(&file, loading),
                Ok(_) => {}
                Err(cause) => {
                    self.is_incomplete = true;
                    let warning = Error::new("a material library is replaced by neutral grey");
                    loading.warnings.push(warning.because(cause));
                }
            }
        }
        Ok(())
    }

    /// Adds the material of this name to the model, or warns that there is none.
    pub fn add_material(&self, name: &str, loading: &mut Loading) -> Result<Option<MaterialId>> {
        let Some(definition) = self.definitions.get(name) else {
            if !self.is_incomplete {
                let message = format!("no MTL file defines {name:?}, so it is neutral grey");
                loading.warnings.push(Error::new(message));
            }
            return Ok(None);
        };
        let material = loading.model.add_material(definition.to_material(name));
        let maps = [(Slot::BaseColor, &definition.map_kd), (Slot::Emissive, &definition.map_ke)];
        for (slot, map) in maps {
            let Some(Map { name, mapping }) = map.as_ref().filter(|_| !loading.skip_textures)
            else {
                continue;
            };
            let file = loading.folder.read(name, Some(&definition.file));
            let bytes =
                file.map_err(|error| error.in_file(&definition.file))?.map(|file| file.bytes);
            let request = Request { material, slot, mapping: *mapping };
            loading.textures.request(request, format!("{name:?}"), bytes);
        }
        Ok(Some(material))
    }

    /// A value that makes no sense is ignored. The first in each file gets a warning.
    fn parse(&mut self, File { path, bytes }: &File, loading: &mut Loading) {
        let text = cursor::decode(bytes);
        let mut text = Cursor::new(text.as_bytes());
        let (mut blocks, mut fault) = (Vec::new(), None);
        while text.skip_space() {
            let keyword = text.keyword();
            if names_image(&keyword)
                && let Some(Map { name, .. }) = map(text)
            {
                loading.folder.mention(&name, Some(path));
            }
            if keyword == "newmtl" {
                blocks.push((text.name(), Definition::of(path)));
            } else if let Some((_, definition)) = blocks.last_mut()
                && definition.set(&keyword, &mut text).is_none()
            {
                fault.get_or_insert_with(|| text.expected(&format!("a finite {keyword} value")));
            }
            text.next_line();
        }
        loading.warnings.extend(fault.map(|fault| fault.in_file(path)));
        for (name, definition) in blocks {
            self.definitions.entry(name).or_insert(definition);
        }
    }
}

impl Definition {
    fn of(file: &Path) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    fn set(&mut self, keyword: &str, text: &mut Cursor) -> Option<()> {
        match keyword {
            "kd" => self.kd = Some(color(text)?),
            "ks" => self.ks = Some(color(text)?),
            "ke" => self.ke = Some(color(text)?),
            "tf" => self.tf = Some(color(text)?),
            "ns" => self.ns = Some(amount(text)?),
            "ni" => self.ni = Some(amount(text)?),
            "d" => self.d = Some(amount(text)?),
            "tr" => self.tr = Some(amount(text)?),
            "pr" => self.pr = Some(amount(text)?),
            "pm" => self.pm = Some(amount(text)?),
            "illum" => self.illum = Some(amount(text)?),
            "map_kd" => self.map_kd = map(*text),
            "map_ke" => self.map_ke = map(*text),
            "map_d" => self.map_d = map(*text),
            _ => {}
        }
        Some(())
    }

    fn to_material(&self, name: &str) -> Material {
        let neutral = Material::default();
        let unit = |value: f64| value.clamp(0.0, 1.0);
        // Beside a map, a colour that is black or absent is an exporter's placeholder.
        let factor = |color: Option<Vec3<f64>>, map: &Option<Map>, default| match map {
            Some(_) => color.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::splat(1.0)),
            None => color.unwrap_or(default),
        };
        // A Blinn–Phong exponent matches the microfacet width √(2 / (Ns + 2)), roughness squared.
        let phong = self.ns.map(|ns| (2.0 / (ns + 2.0)).sqrt().sqrt());
        let mut material = Material {
            name: name.to_owned(),
            base_color: factor(self.kd, &self.map_kd, neutral.base_color).map(unit),
            emissive: factor(self.ke, &self.map_ke, Vec3::ZERO),
            metallic: unit(self.pm.unwrap_or(0.0)),
            roughness: unit(self.pr.or(phong).unwrap_or(neutral.roughness)),
            ior: self.ni.unwrap_or(neutral.ior).greater(1.0),
            ..neutral
        };
        // Exporters disagree on the sense of Tr, and none means its object to vanish.
        let opacity =
            unit(self.d.or(self.tr.filter(|&tr| tr < 1.0).map(|tr| 1.0 - tr)).unwrap_or(1.0));
        let filter = self.tf.filter(|&tf| tf != Vec3::ZERO);
        let illum = self.illum.unwrap_or(2.0) as u32;
        let refracts = matches!(illum, 6 | 7);
        if refracts || matches!(illum, 4 | 9) && opacity < 1.0 {
            material.transmission =
                if opacity < 1.0 { 1.0 - opacity } else { f64::from(filter.is_some()) };
            material.walls = if refracts { Walls::Solid } else { Walls::Thin };
            if let Some(filter) = filter.filter(|_| self.map_kd.is_none()) {
                material.base_color = filter.map(unit);
            }
            return material;
        }
        if matches!(illum, 3 | 5 | 8) && self.pm.is_none() {
            material.reflectivity = unit(self.ks.map_or(0.0, |ks| ks.sum_abs() / 3.0));
        }
        let is_cut_out =
            matches!((&self.map_d, &self.map_kd), (Some(d), Some(kd)) if d.name == kd.name);
        if opacity < 1.0 || is_cut_out {
            (material.alpha, material.alpha_mode) = (opacity, AlphaMode::Blend);
        }
        material
    }
}

fn names_image(keyword: &str) -> bool {
    keyword.starts_with("map_") || matches!(keyword, "bump" | "decal" | "disp" | "norm" | "refl")
}

fn finite(text: &mut Cursor) -> Option<f64> {
    let mut after = *text;
    let value = after.optional_number().filter(|value| value.is_finite())?;
    *text = after;
    Some(value)
}

fn amount(text: &mut Cursor) -> Option<f64> {
    finite(text).map(|value| value.greater(0.0))
}

/// Three numbers, or one for a grey.
fn color(text: &mut Cursor) -> Option<Vec3<f64>> {
    let red = amount(text)?;
    Some(if text.has_word() {
        Vec3::new(red, amount(text)?, amount(text)?)
    } else {
        Vec3::splat(red)
    })
}

/// Options, then a file name that may have spaces.
fn map(mut text: Cursor) -> Option<Map> {
    let (mut offset, mut scale, mut wrap) = ([0.0; 2], [1.0; 2], Wrap::Repeat);
    let vector = |text: &mut Cursor, default| {
        let [u, v, _] = [(); 3].map(|()| finite(text).unwrap_or(default));
        [u, v]
    };
    loop {
        let start = text;
        match text.keyword().as_str() {
            "-o" => offset = vector(&mut text, 0.0),
            "-s" => scale = vector(&mut text, 1.0),
            "-t" | "-mm" | "-bm" | "-boost" | "-texres" => _ = vector(&mut text, 0.0),
            "-clamp" => wrap = if text.keyword() == "on" { Wrap::Clamp } else { Wrap::Repeat },
            "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => _ = text.word(),
            _ => {
                let name = start.name().trim_matches('"').to_owned();
                let mapping = Mapping { wrap: [wrap; 2], ..upward_mapping(offset, scale) };
                return (!name.is_empty()).then_some(Map { name, mapping });
            }
        }
    }
}
