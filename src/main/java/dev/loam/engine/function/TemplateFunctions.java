package dev.loam.engine.function;

import dev.loam.engine.cache.Recent;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Limits;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Meter;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

final class TemplateFunctions {
    private static final int DEEPEST = 1024;
    private static final Recent<List<String>, Template> PARSED = new Recent<>(4_000_000, Template::weight);

    private record Template(Expression expression, List<Expression.Traversal> references, long weight) {}

    /** @param depth how many templates are being rendered, this one included */
    private record TemplateScope(Map<String, Value> variables, Functions functions, Scope outermost, int depth)
            implements Scope {
        @Override
        public Resolved resolve(Expression.Traversal traversal) {
            Value value = variables.get(traversal.root());
            if (value == null) {
                throw Diagnostic.error(
                                traversal.range(),
                                "Missing template variable",
                                "The vars map has no key \"" + traversal.root() + "\".")
                        .exception();
            }
            return new Resolved(value, 0);
        }

        @Override
        public HclFunction function(Expression.Call call) {
            return Functions.plainName(call).startsWith("template")
                    ? functions.find(call, this)
                    : outermost.function(call);
        }

        @Override
        public Cancellation cancellation() {
            return outermost.cancellation();
        }
    }

    private TemplateFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("templatefile")
                        .string("path", Builtin.Accepts.LATE_MARKS)
                        .parameter("vars", Type.DYNAMIC)
                        .orNull()
                        .body(arguments -> FileFunctions.ofFile(
                                arguments,
                                content -> render(
                                        arguments.string(0),
                                        Text.normalize(FileFunctions.text(arguments, content)),
                                        arguments.context().folder().isSecret(content),
                                        arguments))),
                Builtin.named("templatestring")
                        .string("data", Builtin.Accepts.LATE_MARKS)
                        .parameter("vars", Type.DYNAMIC, Builtin.Accepts.MARKS)
                        .orNull()
                        .body(arguments -> render("template", arguments.string(0), false, arguments)));
    }

    private static Value render(String name, String text, boolean fromSecret, Arguments arguments) {
        arguments.checkCancellation();
        TemplateScope scope = scope(arguments);
        try {
            Template template = PARSED.getOrMake(List.of(name, text), () -> parse(name, text));
            template.references().forEach(scope::resolve);
            Value result = scope.depth() == 1
                    ? Evaluator.evaluate(template.expression(), scope)
                    : onFreshStack(template, scope);
            return wasStripped(arguments) ? Marks.remove(result, Mark.SECRET) : result.marked(arguments.outerMarks());
        } catch (DiagnosticException failure) {
            boolean hidden = fromSecret || arguments.given(0).isHidden();
            if (failure instanceof Limits.ExceededException limit) {
                throw hidden ? limit.withoutPlace() : limit;
            }
            if (hidden) {
                throw arguments.reject(
                        0, "the template has an error, which is not shown because this argument is hidden");
            }
            if (scope.depth() > 1) {
                throw failure;
            }
            throw new ValueException(failure.getMessage());
        }
    }

    private static Template parse(String name, String text) {
        Expression expression = Hcl.parseTemplate(new SourceFile(name, text));
        return new Template(expression, Expressions.traversals(expression), text.length() + 200L);
    }

    /** The result of {@code templatefile} takes the variables' marks as a whole. */
    private static boolean wasStripped(Arguments arguments) {
        return arguments.given(1).isHidden() && !arguments.get(1).isHidden();
    }

    /** Where the marks were taken off, the one that changes no rule keeps the values out of messages. */
    private static TemplateScope scope(Arguments arguments) {
        arguments.require(arguments.get(1).unmarked() instanceof Mapping, 1, "it must be a map or an object");
        Value given = arguments.given(1);
        Map<String, Value> variables = new HashMap<>();
        arguments.entries(1).forEach((name, value) -> {
            if (!Hcl.isIdentifier(name)) {
                throw arguments.reject(
                        1,
                        "each key must be a name that starts with a letter and has only letters, digits, dashes and underscores",
                        Text.quote(name));
            }
            boolean hidden =
                    !given.marks().isEmpty() || ((Mapping) given).get(name).isHidden();
            variables.put(
                    name,
                    hidden && wasStripped(arguments)
                            ? value.marked(Mark.SECRET)
                            : value.marked(arguments.outerMarks()));
        });
        Arguments.Site site = arguments.site();
        if (!(site.caller() instanceof TemplateScope outer)) {
            return new TemplateScope(variables, site.functions(), site.caller(), 1);
        }
        if (outer.depth() >= DEEPEST) {
            throw ValueException.pastLimit("templates call each other past the recursion limit of " + DEEPEST);
        }
        return new TemplateScope(variables, site.functions(), outer.outermost(), outer.depth() + 1);
    }

    /** Each nested template has a thread, so that no stack holds more than one template's nesting. */
    private static Value onFreshStack(Template template, Scope scope) {
        try {
            return CompletableFuture.supplyAsync(
                            Meter.carry(() -> evaluateInFull(template, scope)), Thread::startVirtualThread)
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /** A failure words its message late, and would do so on the caller's stack. */
    private static Value evaluateInFull(Template template, Scope scope) {
        try {
            return Evaluator.evaluate(template.expression(), scope);
        } catch (Limits.ExceededException limit) {
            throw limit;
        } catch (DiagnosticException failure) {
            throw new DiagnosticException(failure.diagnostics());
        }
    }
}
