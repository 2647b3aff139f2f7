//! Running the top level, once for each load.

use std::{collections::BTreeSet, panic, path::Path, sync::Arc, thread};

use rhai::{Module, Scope};

use super::{
    BookFacts, Call, Script, State, budget, check,
    engine::ENGINE,
    fault,
    host::{self, Host},
    rules::Rules,
    score::Score,
    sources::Sources,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    param::{Catalog, Kind, Layer, Value},
    source::{self, Files},
};

/// Rhai frees nested data by recursion, and a loop can nest it very deep. Only the part in use
/// takes memory.
const STACK_BYTES: usize = 256 << 20;

impl Script {
    /// Loads the default feel, and over it the user's script at `path`, if there is one.
    ///
    /// Parameters that the script declares are added to `catalog` as the section `params`. `given`
    /// takes the name of one, such as `gust`, and says what the file, `--set` or a tweak has for
    /// it; it is also asked for tweaks of each `turn_curve`, by address. `base` holds the scene
    /// file's and `--set`'s other values, and `books` the pages that the books open at. The catalog
    /// must have each group's real instances. On an error, it is as it was.
    pub fn load(
        path: Option<&Path>,
        files: &Files,
        catalog: &mut Catalog,
        base: &Layer,
        given: &dyn Fn(&str) -> Option<Value>,
        books: &[BookFacts],
    ) -> Result<Self> {
        let mut sources = Sources::default();
        let feel = source::resolve(Path::new(""), "builtin:feel.rhai");
        let roots = [&*feel].into_iter().chain(path).map(|path| sources.read(path, files));
        let roots = roots.collect::<Result<Vec<_>>>()?;
        let names = check::parameter_names(&sources)?.into_iter();
        let mut score = Score {
            catalog: catalog.clone(),
            loaded: pictures_of(catalog, base),
            mentioned: check::mentioned(&sources),
            ..Score::default()
        };
        score.take_given_curves(base, given);
        let host = Host {
            score: Arc::new(score),
            books: books.to_vec(),
            below: vec![Arc::new(base.clone())],
            scene: catalog.clone(),
            given: names.filter_map(|name| given(&name).map(|value| (name, value))).collect(),
            ..Host::default()
        };
        let script = thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            let thread = thread.spawn_scoped(scope, || record(host, sources, &roots, books));
            let thread = thread
                .map_err(|error| Diagnostic::new(format!("cannot run the script: {error}")))?;
            thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })?;
        catalog.clone_from(&script.score.catalog);
        Ok(script)
    }
}

fn record(host: Host, sources: Sources, roots: &[usize], books: &[BookFacts]) -> Result<Script> {
    check::names(&sources, roots)?;
    let (mut host, modules) = host.serve(budget::TOP_LEVEL, || run_each(&sources));
    // What it printed is most wanted when it fails.
    let modules = modules.map_err(|mut error| {
        let printed = host.printed.iter().map(|line| format!("printed: {line}"));
        error.help =
            error.help.into_iter().chain(printed).reduce(|all, line| format!("{all}\n{line}"));
        error
    });
    let rules = Rules::new(&sources, &modules?, roots);
    check::addresses(&sources, &host)?;
    let main = host.finish_take();
    let score = Arc::make_mut(&mut host.score);
    score.main = main;
    score.markers.sort_by(|a, b| a.time.total_cmp(&b.time));
    let script = Script { score: host.score, rules, sources, printed: host.printed };
    // An `update` that fails in its first step should not replace a script that works.
    script
        .update(&mut Call::new(0.0, &mut State::default(), books, &host.below, &[]), 1.0 / 60.0)?;
    Ok(script)
}

fn run_each(sources: &Sources) -> Result<Vec<Arc<Module>>> {
    let mut modules: Vec<Arc<Module>> = Vec::new();
    for source in &sources.0 {
        let imports = source.imports.iter().map(|(written, index)| {
            ((source.name().into(), written.clone()), modules[*index].clone())
        });
        host::with(|host| Arc::make_mut(&mut host.score).imports.extend(imports));
        let module = Module::eval_ast_as_new(Scope::new(), &source.ast, &ENGINE)
            .map_err(|error| fault::of_run(&error, sources, source, source.text.span(0..0)))?;
        modules.push(module.into());
    }
    Ok(modules)
}

fn pictures_of(catalog: &Catalog, base: &Layer) -> BTreeSet<String> {
    let params = catalog.sections().iter().flat_map(|section| &section.params);
    let defaults = params.map(|param| (param, &param.default));
    let values = defaults.chain(base.iter().map(|(slot, value)| (catalog.param(*slot), value)));
    let pictures = values.filter(|(param, _)| param.kind == Kind::Picture);
    pictures.filter_map(|(_, value)| value.text().map(String::from)).collect()
}
