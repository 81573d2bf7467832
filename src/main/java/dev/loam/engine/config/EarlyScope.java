package dev.loam.engine.config;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.function.Functions;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Evaluates what must be known before any provider runs: it has variables, locals, paths and the built-in functions. */
final class EarlyScope implements Scope {
    private static final int MAX_CHAIN = 256;

    private final ConfigLoader.Request request;
    private final ModuleDefinition module;
    private final Function<Variable, Value> variables;
    private final Map<String, Value> values = new HashMap<>();
    /** Shared along the calls, since a chain of references can cross them. */
    private final List<String> chain;

    private final ModulePath path;

    private EarlyScope(
            ConfigLoader.Request request,
            ModulePath path,
            ModuleDefinition module,
            Function<Variable, Value> variables,
            List<String> chain) {
        this.request = request;
        this.path = path;
        this.module = module;
        this.variables = variables;
        this.chain = chain;
    }

    static EarlyScope root(ConfigLoader.Request request, ModuleDefinition module, RootVariables variables) {
        return new EarlyScope(request, ModulePath.ROOT, module, variables::value, new ArrayList<>());
    }

    EarlyScope child(ModuleCall call, ModuleDefinition called) {
        return new EarlyScope(request, path.child(call.name()), called, variable -> argument(call, variable), chain);
    }

    private Value argument(ModuleCall call, Variable variable) {
        Optional<Expression> given =
                Optional.ofNullable(call.arguments().get(variable.name())).map(Body.Attribute::expression);
        return variable.accept(
                given.map(this::evaluate), given.map(Expression::range).orElse(call.range()));
    }

    /** Every reference must be at hand, even in a branch that is not taken or inside {@code try}. */
    Value evaluate(Expression expression) {
        for (Expression.Traversal reference : Expressions.traversals(expression)) {
            resolve(reference);
        }
        return Evaluator.evaluate(expression, this);
    }

    /** Whether its value owes something to a Secret. */
    boolean isFromSecret(Expression expression) {
        return Arguments.attempt(new Diagnostics(), () -> evaluate(expression))
                .filter(value -> value.deepMarks().contains(Mark.SECRET))
                .isPresent();
    }

    /** @param use for messages: "a module's source" */
    Value evaluatePlain(Expression expression, String use) {
        Value value = evaluate(expression);
        if (value.marks().contains(Mark.SENSITIVE) || value.marks().contains(Mark.EPHEMERAL)) {
            String kind = value.marks().contains(Mark.SENSITIVE) ? "Sensitive" : "Ephemeral";
            throw Diagnostic.error(
                            expression.range(),
                            kind + " value not allowed",
                            "It would be shown and stored as " + use + ".")
                    .exception();
        }
        if (!value.isKnown()) {
            throw Diagnostic.error(
                            expression.range(),
                            "Unknown value not allowed",
                            "It must be known before planning to serve as " + use + ".")
                    .exception();
        }
        return value.unmarked();
    }

    @Override
    public Resolved resolve(Expression.Traversal reference) {
        String name = MetaArguments.secondName(reference);
        String address = reference.root() + "." + name;
        Value value = switch (address) {
            case "path.module" -> Value.of(module.directory());
            case "path.root" -> Value.of(".");
            case "path.cwd" -> Value.of(request.folder().workingDirectory().toString());
            case "terraform.workspace", "tofu.workspace" -> Value.of(request.workspace());
            default ->
                switch (reference.root()) {
                    case "var" ->
                        once(
                                address,
                                reference,
                                () -> variables.apply(declared(module.variables(), reference, "input variable")));
                    case "local" ->
                        once(
                                address,
                                reference,
                                () -> evaluate(declared(module.locals(), reference, "local value")
                                        .expression()));
                    default ->
                        throw Diagnostic.error(
                                        reference.range(),
                                        "Dynamic value in static context",
                                        Expressions.text(reference)
                                                + " is not known before planning. A module's source and version, and a provider's"
                                                + " for_each, can depend only on variables and locals that are.")
                                .exception();
                };
        };
        return new Resolved(value, 1);
    }

    private static <T> T declared(Map<String, T> declarations, Expression.Traversal reference, String kind) {
        String name = MetaArguments.secondName(reference);
        T declaration = declarations.get(name);
        if (declaration == null) {
            throw Diagnostic.error(
                            reference.range(),
                            "Reference to undeclared " + kind,
                            "The module has no " + kind + " \"" + name + "\"."
                                    + Suggestion.didYouMean(name, declarations.keySet()))
                    .exception();
        }
        return declaration;
    }

    private Value once(String address, Expression.Traversal reference, Supplier<Value> compute) {
        Value known = values.get(address);
        if (known != null) {
            return known;
        }
        String link = path.prefix() + address;
        if (chain.contains(link)) {
            throw Diagnostic.error(
                            reference.range(),
                            "Circular reference",
                            "These depend on one another: "
                                    + String.join(", ", chain.subList(chain.indexOf(link), chain.size())) + ".")
                    .exception();
        }
        if (chain.size() >= MAX_CHAIN) {
            throw Diagnostic.error(
                            reference.range(),
                            "Too many references in a row",
                            "A value that is needed before planning can pass through at most " + MAX_CHAIN
                                    + " variables and locals.")
                    .exception();
        }
        chain.add(link);
        try {
            Value value = compute.get();
            values.put(address, value);
            return value;
        } finally {
            chain.removeLast();
        }
    }

    @Override
    public HclFunction function(Expression.Call call) {
        Optional<String> home =
                request.folder().root().isPresent() ? Optional.empty() : Optional.ofNullable(System.getenv("HOME"));
        return new Functions(new Functions.Context(request.folder(), false, Optional.empty(), home, cancellation()))
                .find(call, this);
    }

    @Override
    public Cancellation cancellation() {
        return request.cancellation();
    }
}
