"""Random glTF materials for the denoiser's scenes."""

import numpy as np
from glb import Glb, Json
from numpy.random import Generator
from patterns import bumps, colour, log_uniform, painted, pattern


def opaque(random: Generator, file: Glb, is_wall: bool = False) -> int:
    """Paint, plastic, cloth or metal. Walls are mostly plain and pale, since blotches show most on those."""
    is_metal, is_plain = random.random() < (0.04 if is_wall else 0.3), random.random() < 0.45
    roughness = (
        random.uniform(0.3, 1) if random.random() < (0.8 if is_wall else 0.4) else random.uniform(0, 0.4)
    )
    core: Json = {"metallicFactor": float(is_metal), "roughnessFactor": roughness}
    extensions: Json = {}
    material: Json = {"pbrMetallicRoughness": core, "extensions": extensions, "doubleSided": True}
    if is_plain:
        core["baseColorFactor"] = [*colour(random) ** (0.5 if is_wall or is_metal else 1) * 0.93, 1]
    else:
        core["baseColorTexture"] = file.texture(painted(random))
    if random.random() < 0.25:
        maps = np.dstack([pattern(random)] * 2 + [(pattern(random) > 0.4).astype(float)])
        core["metallicRoughnessTexture"] = file.texture(maps)
    if random.random() < 0.3:
        material["normalTexture"] = file.texture(bumps(random))
    effect = random.integers(24)
    if effect < 3:
        coat = {"clearcoatFactor": 1, "clearcoatRoughnessFactor": random.random() ** 3 / 3}
        extensions["KHR_materials_clearcoat"] = coat
    elif effect < 5:
        extensions["KHR_materials_specular"] = {"specularFactor": 0}
    elif is_wall:
        pass
    elif effect < 7:
        sheen = {"sheenColorFactor": colour(random), "sheenRoughnessFactor": random.uniform(0.2, 0.8)}
        extensions["KHR_materials_sheen"] = sheen
    elif effect < 10:
        material["alphaMode"] = "MASK" if effect < 9 else "BLEND"
        core["baseColorFactor"] = [1, 1, 1, 0.6]
    elif effect == 10:
        material.update(emissiveTexture=file.texture(painted(random) ** 2), emissiveFactor=[1, 1, 1])
    elif effect == 11:
        extensions["KHR_materials_anisotropy"] = {"anisotropyStrength": random.random()}
    elif effect == 12:
        extensions["KHR_materials_iridescence"] = {"iridescenceFactor": 1}
    elif effect == 13:
        extensions["KHR_materials_diffuse_transmission"] = {"diffuseTransmissionFactor": 0.5}
    return file.add("materials", material)


def glass(random: Generator, file: Glb) -> int:
    tint = colour(random)
    core = {
        "metallicFactor": 0,
        "roughnessFactor": random.choice([0, 0, 0.1, 0.5]) * random.random(),
        "baseColorFactor": [*(tint / tint.max()) ** random.choice([0, 0.3, 1]), 1],
    }
    extensions: Json = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    if random.random() < 0.75:
        volume = {
            "thicknessFactor": 1,
            "attenuationColor": tint,
            "attenuationDistance": log_uniform(random, 1, 99),
        }
        extensions["KHR_materials_volume"] = volume
        extensions["KHR_materials_ior"] = {"ior": random.uniform(1.3, 1.8)}
    if random.random() < 0.1:
        extensions["KHR_materials_dispersion"] = {"dispersion": random.uniform(0.3, 3)}
    material: Json = {"pbrMetallicRoughness": core, "extensions": extensions, "doubleSided": True}
    if random.random() < 0.15:
        material["normalTexture"] = file.texture(bumps(random))
    return file.add("materials", material)


def lamp(random: Generator, file: Glb, strength: float) -> int:
    material = {
        "pbrMetallicRoughness": {"baseColorFactor": [0.3, 0.3, 0.3, 1], "metallicFactor": 0},
        "emissiveFactor": random.uniform(0.55, 1, 3),
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": strength}},
    }
    return file.add("materials", material)
