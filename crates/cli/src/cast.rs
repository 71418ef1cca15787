//! `lantern cast`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use lantern_rt::io::{HitColumn, HitTable, Output, RayReader};
use lantern_rt::model::Placement;
use lantern_rt::{Number, Q16};

use crate::model_file::ModelOptions;
use crate::number::NumberName;
use crate::terminal;

/// Cast a table of rays at a model, and write a table of their hits
#[derive(clap::Args)]
#[command(after_help = "\
Each ray is a row of ox,oy,oz,dx,dy,dz and optionally t_min,t_max, with or without a header.
t counts lengths of the direction. A miss leaves every column but ray empty.

Examples:
  lantern cast part.stl rays.csv
  lantern cast part.stl rays.npy -o hits.npy
  lantern cast part.stl rays.csv --all --columns ray,t,front_face
  echo 0,0,5,0,0,-1 | lantern cast part.stl - --columns t,x,y,z")]
pub struct Cast {
    /// An OBJ, PLY, STL, glTF or GLB file
    model: PathBuf,
    /// A CSV or .npy file, or - for standard input
    rays: PathBuf,
    /// The CSV or .npy file to write [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a row for every crossing of a surface, instead of one for each ray
    #[arg(long)]
    all: bool,
    /// The number format of the geometry, the rays and t
    #[arg(long, value_name = "FORMAT", default_value = "f64", ignore_case = true)]
    number: NumberName,
    /// The columns to write [default: ray,t,t_exit,prim_id,inst_id,front_face]. There are also
    /// x,y,z (position), nx,ny,nz (geometric normal) and u,v (barycentrics). t_exit costs a second
    /// search
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Option<Vec<HitColumn>>,
    #[command(flatten)]
    options: ModelOptions,
}

impl Cast {
    pub fn run(self) -> anyhow::Result<()> {
        match self.number {
            NumberName::F32 => self.run_in::<f32>(),
            NumberName::F64 => self.run_in::<f64>(),
            NumberName::Q16 => self.run_in::<Q16>(),
        }
    }

    fn run_in<N: Number>(self) -> anyhow::Result<()> {
        let is_standard = |path: &Path| path == Path::new("-");
        let mut loaded = self.options.load_geometry(&self.model)?;
        let rays = if is_standard(&self.rays) {
            loaded.files.push("/dev/stdin".into());
            RayReader::new(io::stdin(), "standard input")?
        } else {
            loaded.files.push(self.rays.clone());
            RayReader::open(&self.rays)?
        };
        terminal::warn(rays.warnings());
        let file = self.output.filter(|path| !is_standard(path));
        let output = file.map(|path| Output::new(path, &loaded.files)).transpose()?;

        let evaluated = loaded.model.evaluate::<N>(Placement::Original);
        let scene = evaluated.with_context(|| self.model.display().to_string())?.scene;
        let columns = self.columns.unwrap_or(HitTable::default().columns);
        let table = HitTable { columns, all_crossings: self.all };
        Ok(match output {
            Some(output) => table.save(&scene, rays, &output),
            None => table.write_csv(&scene, rays, &mut io::stdout()),
        }?)
    }
}
