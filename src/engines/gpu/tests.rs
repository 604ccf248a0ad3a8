//! Validates the shaders, and checks their structures against the host's records. No adapter is needed.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, TypeInner, front};

use super::{atlas, bands, casters, constants, diagram, instances, kernel, meshes, stage, whitted};

fn modules() -> [Module; 4] {
    [kernel::WHITTED, kernel::GBUFFER, kernel::STAGE_LIGHTING, kernel::DIAGRAM].map(|source| {
        let source = &(constants::declarations() + source);
        front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
    })
}

#[test]
fn shaders_need_no_optional_capability_and_translate_for_directx_and_metal() {
    for module in modules() {
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        let (options, pipeline) = Default::default();
        let written = hlsl::Writer::new(&mut String::new(), &options, &pipeline).write(&module, &info, None);
        assert!(matches!(written.unwrap().entry_point_names[..], [Ok(_)]));
        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, written) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(matches!(written.entry_point_names[..], [Ok(_)]));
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
            |member: &naga::StructMember| module.types[member.ty].inner.size(module.to_ctx()) as usize;
        let theirs: Vec<_> = members
            .iter()
            .map(|member| (member.name.as_deref().unwrap(), member.offset as usize, size_of(member)))
            .collect();
        let ours: Vec<_> = fields.iter().copied().filter(|field| field.0 != "spare").collect();
        assert_eq!((size, ours), (*span as usize, theirs), "{name}");
    }
}
