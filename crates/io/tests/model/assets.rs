//! Public models, against triangle counts from trimesh and glTF-Transform.

use lantern_io::{LoadOptions, load_model};
use lantern_testkit::asset;

const TRIANGLES: &[(&str, u64)] = &[
    ("gltf/Box With Spaces/Box With Spaces.gltf", 12),
    ("gltf/Unicode❤♻Test/Unicode❤♻Test.gltf", 2),
    ("gltf/TriangleWithoutIndices/TriangleWithoutIndices.gltf", 1),
    ("gltf/BoxInterleaved/BoxInterleaved.glb", 12),
    ("gltf/SimpleSparseAccessor/SimpleSparseAccessor.gltf", 12),
    ("gltf/MeshPrimitiveModes/MeshPrimitiveModes.gltf", 16),
    ("gltf/VertexColorTest/VertexColorTest.glb", 36),
    ("gltf/MultiUVTest/MultiUVTest.glb", 12),
    ("gltf/TextureCoordinateTest/TextureCoordinateTest.glb", 10),
    ("gltf/TextureSettingsTest/TextureSettingsTest.glb", 72),
    ("gltf/TextureTransformTest/TextureTransformTest.gltf", 24),
    ("gltf/NormalTangentTest/NormalTangentTest.glb", 7_774),
    ("gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.glb", 5_240),
    ("gltf/AlphaBlendModeTest/AlphaBlendModeTest.glb", 61),
    ("gltf/NegativeScaleTest/NegativeScaleTest.glb", 7_724),
    ("gltf/OrientationTest/OrientationTest.glb", 524),
    ("gltf/Cameras/Cameras.gltf", 2),
    ("gltf/MultipleScenes/MultipleScenes.gltf", 2),
    ("gltf/SimpleSkin/SimpleSkin.gltf", 8),
    ("gltf/RiggedFigure/RiggedFigure.glb", 256),
    ("gltf/Fox/Fox.glb", 576),
    ("gltf/CesiumMan/CesiumMan.glb", 4_672),
    ("gltf/AnimatedMorphCube/AnimatedMorphCube.gltf", 12),
    ("gltf/MorphStressTest/MorphStressTest.glb", 2_412),
    ("gltf/InterpolationTest/InterpolationTest.glb", 110),
    ("gltf/SimpleInstancing/SimpleInstancing.glb", 1_500),
    ("gltf/LightsPunctualLamp/LightsPunctualLamp.gltf", 6_000),
    ("gltf/MetalRoughSpheresNoTextures/MetalRoughSpheresNoTextures.glb", 1_040_409),
    ("gltf/TransmissionRoughnessTest/TransmissionRoughnessTest.glb", 77_792),
    ("gltf/AttenuationTest/AttenuationTest.glb", 292),
    ("gltf/EmissiveStrengthTest/EmissiveStrengthTest.glb", 90),
    ("gltf/ClearCoatTest/ClearCoatTest.glb", 37_116),
    ("gltf/SpecularTest/SpecularTest.glb", 44_828),
    ("gltf/GlamVelvetSofa/GlamVelvetSofa.glb", 4_196),
    ("gltf/GlassVaseFlowers/GlassVaseFlowers.glb", 14_036),
    ("gltf/ToyCar/ToyCar.gltf", 108_936),
    ("gltf/SphereLights/sphere_lights.gltf", 224),
    ("meshes/bunny.ply", 69_451),
    ("meshes/dragon.ply", 202_520),
    ("meshes/cycloidal.ply", 43_368),
    ("meshes/spot.obj", 23_062),
    ("meshes/apartment.ply", 177_934),
    ("formats/negative_indices.obj", 12),
    ("formats/cornell_box.obj", 36),
    ("formats/concave_polygon.obj", 64),
    ("formats/issue-319-003.obj", 8),
    ("formats/wallhole.obj", 66),
    ("formats/rabbit.obj", 1_252),
    ("formats/quadknot.obj", 2_880),
    ("formats/cube_with_vertexcolors.obj", 12),
    ("formats/spider.obj", 1_368),
    ("formats/fuze.obj", 1_000),
    ("formats/box_mat_with_spaces.obj", 12),
    ("formats/issue-162-smoothing-group.obj", 12),
    ("formats/pbr-mat-ext.obj", 2),
    ("formats/testmixed.obj", 12),
    ("formats/platonic_shelf_big_endian.ply", 80),
    ("formats/platonic_shelf.ply", 80),
    ("formats/Box.ply", 12),
    ("formats/cube_uv.ply", 12),
    ("formats/float-color.ply", 1),
    ("formats/fuze.ply", 1_000),
    ("formats/test_pos_color.ply", 224),
    ("formats/angle_block.STL", 704),
    ("formats/multibody.stl", 32),
    ("formats/20mm-xyz-cube.stl", 260),
    ("formats/Cube.stl", 12),
    ("formats/Moon_Chinese.stl", 116),
];

/// These name materials or textures that were not published with them.
const INCOMPLETE: [&str; 4] = ["wallhole.obj", "quadknot.obj", "pbr-mat-ext.obj", "testmixed.obj"];

#[test]
fn public_models_load_with_their_known_triangle_counts() {
    for &(name, triangles) in TRIANGLES {
        let Some(path) = asset(name) else { return };
        let loaded = load_model(path, &LoadOptions::default()).unwrap_or_else(|e| panic!("{e}"));
        assert_eq!(loaded.model.summary().triangles, triangles, "{name}");
        let is_incomplete = INCOMPLETE.iter().any(|incomplete| name.ends_with(incomplete));
        assert_eq!(!loaded.warnings.is_empty(), is_incomplete, "{name}: {:?}", loaded.warnings);
    }
}

#[test]
fn public_models_that_cannot_be_shown_say_why() {
    for (name, reason) in [
        ("formats/points.ply", "no surfaces"),
        ("gltf/CesiumMilkTruck/CesiumMilkTruck.gltf", "KHR_draco_mesh_compression"),
        ("gltf/JapaneseBridgeGarden/scene.glb", "EXT_meshopt_compression"),
    ] {
        let Some(path) = asset(name) else { return };
        let error = load_model(path, &LoadOptions::default()).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn textures_with_windows_paths_and_spaces_are_found() {
    for (name, images) in [("spider.obj", 4), ("fuze.obj", 1), ("fuze.ply", 1)] {
        let Some(path) = asset(&format!("formats/{name}")) else { return };
        let loaded = load_model(path, &LoadOptions::default()).unwrap();
        assert_eq!(loaded.model.images().len(), images, "{name}");
    }
}
