package dev.loam.engine.builtin;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.value.ObjectValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The functions under {@code provider::terraform}. */
final class BuiltinFunctions {
    static final Map<String, FunctionSignature> SIGNATURES = Map.of(
            "decode_tfvars", signature("content", Type.STRING, Type.DYNAMIC),
            "encode_tfvars", signature("input", Type.DYNAMIC, Type.STRING),
            "encode_expr", signature("expr", Type.DYNAMIC, Type.STRING));

    private BuiltinFunctions() {}

    private static FunctionSignature signature(String parameter, Type type, Type result) {
        return new FunctionSignature(
                List.of(new FunctionSignature.Parameter(parameter, type, false, false)), Optional.empty(), result);
    }

    static Value call(String name, Value argument) {
        if (argument.isNull()) {
            throw new HclFunction.ArgumentException(0, "argument must not be null");
        }
        if (!argument.isWhollyKnown()) {
            return Value.unknown(
                    Objects.requireNonNull(SIGNATURES.get(name), name).result());
        }
        return switch (name) {
            case "decode_tfvars" -> decodeVariables(((StringValue) argument).text());
            case "encode_tfvars" -> Value.of(encodeVariables(argument));
            case "encode_expr" -> Value.of(SourceWriter.expression(argument));
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static String encodeVariables(Value input) {
        if (!(input instanceof ObjectValue object)) {
            throw new ValueException("invalid input: must be an object");
        }
        for (String key : object.entries().keySet()) {
            if (!Hcl.isIdentifier(key)) {
                throw new ValueException("invalid input: object key: %s - must be a valid identifier".formatted(key));
            }
        }
        return SourceWriter.attributes(object);
    }

    private static Value decodeVariables(String content) {
        try {
            Diagnostics diagnostics = new Diagnostics();
            Map<String, Body.Attribute> attributes = Hcl.parseFile("content", content.getBytes(StandardCharsets.UTF_8))
                    .attributes(diagnostics);
            diagnostics.throwIfErrors();
            Map<String, Value> values = new HashMap<>();
            attributes.forEach((name, attribute) -> values.put(name, Evaluator.constant(attribute.expression())));
            return Value.object(values);
        } catch (DiagnosticException failure) {
            throw new ValueException(
                    "failed to decode tfvars content: " + failure.diagnostics().getFirst());
        }
    }
}
