//! Validates the shaders, and checks their structures against the host's records. No adapter is needed.

use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{Module, TypeInner, front};

use super::{atlas, bands, casters, diagram, instances, kernel, meshes, stage, whitted};

fn modules() -> [Module; 4] {
    [kernel::WHITTED, kernel::GBUFFER, kernel::STAGE_LIGHTING, kernel::DIAGRAM].map(|source| {
        front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    })
}

#[test]
fn shaders_are_valid_with_no_optional_capability() {
    for module in modules() {
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    }
}

#[test]
fn records_lie_as_the_shaders_expect() {
    let records = [
        atlas::LAYOUTS,
        bands::LAYOUTS,
        casters::LAYOUTS,
        instances::LAYOUTS,
        diagram::LAYOUTS,
        meshes::LAYOUTS,
        stage::LAYOUTS,
        whitted::LAYOUTS,
    ];
    let modules = modules();
    for (name, size, fields) in records.concat() {
        let types =
            modules.iter().flat_map(|module| module.types.iter().map(move |(_, kind)| (module, kind)));
        let (module, kind) =
            types.into_iter().find(|(_, kind)| kind.name.as_deref() == Some(name)).expect(name);
        let TypeInner::Struct { members, span } = &kind.inner else { panic!("{name} is no structure") };
        let size_of =
            |member: &wgpu::naga::StructMember| module.types[member.ty].inner.size(module.to_ctx()) as usize;
        let theirs: Vec<_> = members
            .iter()
            .map(|member| (member.name.as_deref().unwrap(), member.offset as usize, size_of(member)))
            .collect();
        let ours: Vec<_> = fields.iter().copied().filter(|field| field.0 != "spare").collect();
        assert_eq!((size, ours), (*span as usize, theirs), "{name}");
    }
}
