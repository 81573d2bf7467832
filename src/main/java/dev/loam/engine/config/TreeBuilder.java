package dev.loam.engine.config;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One load: follows the calls from the root, depth first. */
final class TreeBuilder {
    private static final int MAX_DEPTH = 64;
    private static final int MAX_MODULES = 10_000;
    private static final List<String> BACKENDS = List.of(
            "azurerm", "consul", "cos", "gcs", "http", "inmem", "kubernetes", "local", "oss", "pg", "remote", "s3");
    private static final Path PACKAGES = Path.of(".terraform", "modules");

    private final ConfigLoader.Request request;
    private final ParsedFiles parsed;
    private final Diagnostics diagnostics = new Diagnostics();
    private final Map<String, DecodedModule> byDirectory = new HashMap<>();
    private final Map<ModulePath, ModuleDefinition> modules = new LinkedHashMap<>();
    private final List<String> digestParts = new ArrayList<>();

    /** @param restrictedBy the nearest call on the way here that forbids provider blocks */
    private record Node(ModulePath path, DecodedModule module, EarlyScope scope, Optional<ModuleCall> restrictedBy) {}

    TreeBuilder(ConfigLoader.Request request, ParsedFiles parsed) {
        this.request = request;
        this.parsed = parsed;
    }

    ConfigLoader.Loaded build() {
        ModuleFiles files = ModuleFiles.read(request.folder(), ".", parsed);

        DecodedModule root = DecodedModule.of(".", files, diagnostics);
        RootVariables variables = new RootVariables(root.definition().variables(), request);
        EarlyScope scope = EarlyScope.root(request, root.definition(), variables);
        visit(new Node(ModulePath.ROOT, root, scope, Optional.empty()));
        root.storage().ifPresent(block -> modules.put(ModulePath.ROOT, root.withBackend(backend(block, scope))));
        TreeChecks.run(modules, diagnostics);
        diagnostics.throwIfErrors();
        return new ConfigLoader.Loaded(
                new ModuleTree(
                        Collections.unmodifiableMap(modules),
                        Sha256.ofParts(digestParts),
                        !files.isEmpty(),
                        diagnostics.toList()),
                variables);
    }

    /** Loam does not use the backend, so an argument that cannot be evaluated is just left out. */
    private Backend backend(Body.Block block, EarlyScope scope) {
        if (block.type().equals("cloud")) {
            diagnostics.error(
                    block.header(),
                    "Unsupported cloud block",
                    "Loam runs plans and stores state itself. Remove the cloud block, and bring the state over with \"loam state push\".");
        }
        block.labels().stream()
                .filter(type -> !BACKENDS.contains(type))
                .forEach(type -> diagnostics.error(
                        block.header(),
                        "Unsupported backend type",
                        "There is no backend named " + Text.quote(type) + "." + Suggestion.didYouMean(type, BACKENDS)));
        Diagnostics ignored = new Diagnostics();
        Map<String, Value> arguments = new LinkedHashMap<>();
        block.body().attributes(ignored).forEach((name, argument) -> {
            arguments.put(name, Value.unknown(Type.STRING));
            ignored.attempt(() -> arguments.put(name, scope.evaluate(argument.expression())));
        });
        return new Backend(
                block.labels().stream().findFirst().orElse(block.type()),
                Collections.unmodifiableMap(arguments),
                block.header());
    }

    private void visit(Node node) {
        request.cancellation().check();
        ModuleDefinition definition = node.module().definition();
        modules.put(node.path(), definition);
        digestParts.addAll(List.of(
                node.path().toString(), definition.directory(), node.module().digest()));
        new ProviderChecks(definition, diagnostics).checkInstances(node.scope());
        for (ModuleCall call : node.module().calls()) {
            checkLimits(node.path(), call);
            directory(node, call)
                    .flatMap(directory -> Arguments.attemptAt(
                            call.source().range(), diagnostics, () -> decode(directory, errorsOf(node, call))))
                    .ifPresent(child -> visit(enter(node, call, child)));
        }
    }

    private void checkLimits(ModulePath caller, ModuleCall call) {
        if (caller.calls().size() >= MAX_DEPTH || modules.size() >= MAX_MODULES) {
            diagnostics.error(
                    call.range(),
                    "Too many modules",
                    "Modules can be nested " + MAX_DEPTH + " deep, with " + MAX_MODULES
                            + " calls in all. Does a module call itself?");
            diagnostics.throwIfErrors();
        }
    }

    private DecodedModule decode(String directory, UnaryOperator<Diagnostic> shown) {
        try {
            return byDirectory.computeIfAbsent(
                    directory,
                    _ -> DecodedModule.of(
                            directory, ModuleFiles.read(request.folder(), directory, parsed), diagnostics));
        } catch (DiagnosticException failure) {
            throw failure.map(shown);
        }
    }

    private Node enter(Node caller, ModuleCall call, DecodedModule child) {
        Optional<ModuleCall> restrictedBy =
                call.repetition().argument().isPresent() || !call.dependsOn().isEmpty()
                        ? Optional.of(call)
                        : caller.restrictedBy();
        ModuleCalls.checkArguments(call, child.definition().variables(), diagnostics);
        new ProviderChecks(child.definition(), diagnostics)
                .checkCall(call, caller.module().definition(), restrictedBy);
        child.storage()
                .ifPresent(block -> diagnostics.add(Diagnostic.warning(
                        block.header(),
                        "Backend configuration ignored",
                        "Only the root module says where state is stored.")));
        return new Node(
                caller.path().child(call.name()), child, caller.scope().child(call, child.definition()), restrictedBy);
    }

    private Optional<String> directory(Node caller, ModuleCall call) {
        UnaryOperator<Diagnostic> shown = errorsOf(caller, call);
        SourceRange place = call.source().range();
        Diagnostics own = new Diagnostics();
        Optional<String> source = Arguments.attempt(
                own, () -> text(caller, call.source(), "source").orElse(""));
        Optional<String> version = call.version().flatMap(written -> version(caller, written, own));
        own.toList().stream().map(shown).forEach(diagnostics::add);
        if (own.hasErrors() || source.isEmpty()) {
            return Optional.empty();
        }
        if (source.get().isBlank()) {
            diagnostics.error(place, "Invalid module source", "The source cannot be null or empty.");
            return Optional.empty();
        }
        String path = source.get().replace('\\', '/');
        if (!path.startsWith("./") && !path.startsWith("../")) {
            return fetch(
                    caller.path().child(call.name()), source.get(), version, error -> shown.apply(error.at(place)));
        }
        if (version.isPresent()) {
            diagnostics.error(
                    place,
                    "Invalid version argument",
                    "Only a module from a registry has versions, and this source is a local path.");
        }
        return Arguments.attemptAt(
                place,
                diagnostics,
                () -> localDirectory(caller.module().definition().directory(), path));
    }

    /** An error about a module's address quotes parts of it. */
    private static UnaryOperator<Diagnostic> errorsOf(Node caller, ModuleCall call) {
        return error ->
                Stream.concat(Stream.of(call.source()), call.version().stream()).anyMatch(caller.scope()::isFromSecret)
                        ? SecretErrors.withoutDetail(error)
                        : error;
    }

    private static Optional<String> version(Node caller, Expression written, Diagnostics errors) {
        Optional<String> version = Arguments.attempt(errors, () -> text(caller, written, "version"))
                .flatMap(text -> text);
        version.ifPresent(text -> Arguments.attemptAt(written.range(), errors, () -> VersionConstraint.ofModule(text)));
        return version;
    }

    private static Optional<String> text(Node caller, Expression written, String name) {
        Value value = Arguments.convert(
                caller.scope().evaluatePlain(written, "a module's " + name), Type.STRING, name, written);
        return value instanceof StringValue(String text) ? Optional.of(text) : Optional.empty();
    }

    private static String localDirectory(String caller, String source) {
        Path from = Path.of(caller);
        Path directory;
        try {
            directory = from.resolve(source).normalize();
        } catch (InvalidPathException invalid) {
            throw Diagnostic.error("Invalid module source", "It is not a path: " + invalid.getReason() + ".")
                    .exception();
        }
        int packageDepth = PACKAGES.getNameCount() + 1;
        if (from.startsWith(PACKAGES)
                && from.getNameCount() >= packageDepth
                && !directory.startsWith(from.subpath(0, packageDepth))) {
            throw Diagnostic.error(
                            "Local module path escapes module package",
                            "A downloaded module can call by path only modules of its own package.")
                    .exception();
        }
        return directory.toString().isEmpty() ? "." : directory.toString();
    }

    /** Nothing is downloaded for a configuration that is already known to be wrong. */
    private Optional<String> fetch(
            ModulePath path, String source, Optional<String> version, UnaryOperator<Diagnostic> shown) {
        if (diagnostics.hasErrors()) {
            return Optional.empty();
        }
        try {
            return Optional.of(request.fetcher().fetch(path, source, version));
        } catch (DiagnosticException failure) {
            DiagnosticException placed = failure.map(shown);
            throw failure.getClass().isInstance(placed) ? placed : failure;
        }
    }
}
