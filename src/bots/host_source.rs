//! The source of the Python host, which is a part of the program.

/// The host's modules. Each imports only from those before it.
pub const HOST_MODULES: [(&str, &str); 16] = [
    ("faults", include_str!("python/host/faults.py")),
    ("answers", include_str!("python/host/answers.py")),
    ("locations", include_str!("python/host/locations.py")),
    ("streams", include_str!("python/host/streams.py")),
    ("files", include_str!("python/host/files.py")),
    ("supplied", include_str!("python/host/supplied.py")),
    ("sources", include_str!("python/host/sources.py")),
    ("generators", include_str!("python/host/generators.py")),
    ("namespace", include_str!("python/host/namespace.py")),
    ("kit", include_str!("python/host/kit.py")),
    ("imports", include_str!("python/host/imports.py")),
    ("parameters", include_str!("python/host/parameters.py")),
    ("keywords", include_str!("python/host/keywords.py")),
    ("agents", include_str!("python/host/agents.py")),
    ("calls", include_str!("python/host/calls.py")),
    ("main", include_str!("python/host/main.py")),
];
