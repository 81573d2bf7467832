package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.eval.CheckResult;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The {@code checks} of a JSON plan. */
record ChecksJson(JsonGenerator out) {
    void write(List<CheckResult> results) throws IOException {
        if (results.isEmpty()) {
            return;
        }
        out.writeArrayFieldStart("checks");
        for (CheckResult result : results) {
            out.writeStartObject();
            address(result.block());
            out.writeStringField("status", result.status().toString());
            if (!result.objects().isEmpty()) {
                out.writeArrayFieldStart("instances");
                for (CheckResult.Checked object : result.objects()) {
                    instance(object);
                }
                out.writeEndArray();
            }
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    private void address(Vertex block) throws IOException {
        out.writeObjectFieldStart("address");
        switch (block) {
            case Vertex.OfVariable variable -> named("var", variable.name());
            case Vertex.OfOutput output -> named("output_value", output.name());
            case Vertex.OfCheck check -> named("check", check.name());
            case Vertex.OfResource(ResourceBlock resource) -> {
                named("resource", resource.resource().name());
                out.writeStringField(
                        "mode", JsonFields.lowerCase(resource.resource().mode()));
                out.writeStringField("type", resource.resource().type());
            }
            default -> throw new IllegalArgumentException("Such a block has no conditions");
        }
        new JsonFields(out).optional("module", Optional.of(block.module()).filter(module -> !module.isRoot()));
        out.writeStringField("to_display", block.describe());
        out.writeEndObject();
    }

    private void named(String kind, String name) throws IOException {
        out.writeStringField("kind", kind);
        out.writeStringField("name", name);
    }

    private void instance(CheckResult.Checked object) throws IOException {
        JsonFields fields = new JsonFields(out);
        out.writeStartObject();
        out.writeObjectFieldStart("address");
        fields.key("instance_key", object.key());
        fields.optional("module", Optional.of(object.module()).filter(module -> !module.isRoot()));
        out.writeStringField("to_display", object.address());
        out.writeEndObject();
        out.writeStringField("status", object.status().toString());
        if (!object.messages().isEmpty()) {
            out.writeArrayFieldStart("problems");
            for (String message : object.messages()) {
                out.writeStartObject();
                out.writeStringField("message", message);
                out.writeEndObject();
            }
            out.writeEndArray();
        }
        out.writeEndObject();
    }
}
