//! The node hierarchy of a glTF scene, with its copies, lights and cameras.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::mem;

use lantern_math::{Number, Transform, Vec3};
use lantern_model::{Camera, Light, LightKind, Node, Pose, Projection};

use super::accessor::Accessor;
use super::document::Document;
use super::schema::{self, Instancing, LightType, Root};
use crate::error::bail;
use crate::{Error, Place, Result};

const NO_ROTATION: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// A node of the file, and its parent's place among the visits.
pub(super) struct Visit {
    pub node: usize,
    pub parent: Option<usize>,
}

/// The nodes of the default scene, depth first. A file without scenes shows all its nodes.
pub(super) fn visit(root: &Root) -> Result<Vec<Visit>> {
    let shows_all = root.scenes.is_empty();
    let tops = if shows_all {
        let mut is_child = vec![false; root.nodes.len()];
        for &child in root.nodes.iter().flat_map(|node| &node.children) {
            is_child.get_mut(child).into_iter().for_each(|is_child| *is_child = true);
        }
        (0..root.nodes.len()).filter(|&node| !is_child[node]).collect()
    } else {
        schema::get(&root.scenes, "scene", root.scene.unwrap_or(0))?.nodes.clone()
    };
    let not_a_tree = |node: usize| {
        Error::new("it is its own ancestor or has two parents; nodes must form trees")
            .at(Place::Item("node", node as u64))
    };
    let mut pending: Vec<_> =
        tops.into_iter().rev().map(|node| Visit { node, parent: None }).collect();
    let (mut visits, mut seen) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some(visit) = pending.pop() {
        let children = &schema::get(&root.nodes, "node", visit.node)?.children;
        if mem::replace(&mut seen[visit.node], true) {
            return Err(not_a_tree(visit.node));
        }
        pending
            .extend(children.iter().rev().map(|&node| Visit { node, parent: Some(visits.len()) }));
        visits.push(visit);
    }
    match seen.iter().position(|&seen| shows_all && !seen) {
        Some(node) => Err(not_a_tree(node)),
        None => Ok(visits),
    }
}

/// Everything about a node but its parent and shape.
pub(super) fn read(
    document: &Document,
    node: &schema::Node,
    warnings: &mut Vec<Error>,
) -> Result<Node> {
    let (root, extensions) = (&document.root, &node.extensions);
    let pose = match node.matrix {
        Some(m) => {
            Transform { rows: [0, 1, 2].map(|k| [m[k], m[4 + k], m[8 + k], m[12 + k]]) }.into()
        }
        None => Pose::Parts {
            translation: node.translation.into(),
            rotation: node.rotation.unwrap_or(NO_ROTATION),
            scale: node.scale.unwrap_or([1.0; 3]).into(),
        },
    };
    let light = extensions
        .light
        .as_ref()
        .map(|k| schema::get(&root.extensions.lights.lights, "light", k.light));
    let mut camera = None;
    if let Some(index) = node.camera {
        camera = read_camera(schema::get(&root.cameras, "camera", index)?);
        if camera.is_none() {
            let warning = Error::new("left out, as it has no field of view");
            warnings.push(warning.at(Place::Item("camera", index as u64)));
        }
    }
    let copies = extensions.instancing.as_ref().map(|instancing| read_copies(document, instancing));
    Ok(Node {
        name: node.name.clone(),
        pose,
        copies: copies.transpose()?.unwrap_or_default(),
        light: light.transpose()?.map(read_light),
        camera,
        ..Node::default()
    })
}

pub(super) fn finite(transform: Transform<f64>) -> Result<Transform<f64>> {
    if !transform.rows.as_flattened().iter().all(|value| value.is_finite()) {
        bail!("a transform is not finite, or its rotation is all zeros");
    }
    Ok(transform)
}

fn read_copies(document: &Document, instancing: &Instancing) -> Result<Vec<Transform<f64>>> {
    let Some(&any) = instancing.attributes.values().next() else { return Ok(Vec::new()) };
    let count = schema::get(&document.root.accessors, "accessor", any)?.count;
    if count == 0 {
        bail!("its instancing attributes are empty");
    }
    let attribute = |name| (instancing.attributes.get(name).copied(), count);
    let translations = read_attribute(document, attribute("TRANSLATION"), [0.0; 3])?;
    let rotations = read_attribute(document, attribute("ROTATION"), NO_ROTATION)?;
    let scales = read_attribute(document, attribute("SCALE"), [1.0; 3])?;
    let copy = |k: usize| {
        let (translation, scale) = (translations[k].into(), scales[k].into());
        finite(Pose::Parts { translation, rotation: rotations[k], scale }.transform())
    };
    (0..count).map(copy).collect()
}

fn read_attribute<const N: usize>(
    document: &Document,
    (index, count): (Option<usize>, usize),
    default: [f64; N],
) -> Result<Vec<[f64; N]>> {
    let Some(index) = index else { return Ok(vec![default; count]) };
    let accessor = Accessor::open(document, index, N..=N)?;
    if accessor.count != count {
        bail!("its instancing attributes have both {count} and {} elements", accessor.count);
    }
    Ok(accessor.read(0..count, |value| value))
}

fn read_light(light: &schema::Light) -> Light {
    let outer_angle = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    let inner_angle = light.spot.inner_cone_angle.clamp(0.0, outer_angle);
    Light {
        kind: match light.r#type {
            LightType::Directional => LightKind::Directional,
            LightType::Point => LightKind::Point,
            LightType::Spot => LightKind::Spot { inner_angle, outer_angle },
        },
        color: Vec3::from(light.color.unwrap_or([1.0; 3])).map(|channel| channel.greater(0.0)),
        intensity: light.intensity.unwrap_or(1.0).greater(0.0),
        range: light.range.filter(|&range| range > 0.0),
    }
}

fn read_camera(camera: &schema::Camera) -> Option<Camera> {
    let (projection, near, far) = match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) if lens.yfov > 0.0 && lens.yfov < PI => {
            let aspect = lens.aspect_ratio.filter(|&aspect| aspect > 0.0);
            let far = lens.zfar.unwrap_or(f64::INFINITY);
            (Projection::Perspective { vertical_fov: lens.yfov, aspect }, lens.znear, far)
        }
        (_, Some(view)) if view.xmag != 0.0 && view.ymag != 0.0 => {
            let (half_width, half_height) = (view.xmag.abs(), view.ymag.abs());
            (Projection::Orthographic { half_width, half_height }, view.znear, view.zfar)
        }
        _ => return None,
    };
    Some(Camera { name: camera.name.clone(), projection, near, far })
}
