package dev.loam.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Tools;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Run with {@code -Dloam.rewrite=true} to write the table of fields afresh. */
class ReferencePageTest {
    private static final Path PAGE = Tools.PROJECT.resolve("docs/stack.md");
    private static final String MARKER =
            "<!-- Generated from the CRD: ./dev test ReferencePageTest -Dloam.rewrite=true -->\n";
    private static final List<String> REFERENCE_FIELDS = List.of("name", "key", "optional");

    @Test
    void thePageListsTheFieldsOfTheCrd() throws IOException {
        JSONSchemaProps root = new KubernetesSerialization()
                .unmarshal(Files.readString(CrdTest.FILE), CustomResourceDefinition.class)
                .getSpec()
                .getVersions()
                .getFirst()
                .getSchema()
                .getOpenAPIV3Schema();
        StringBuilder table = new StringBuilder(MARKER + "\n| Field | Type | Meaning |\n| --- | --- | --- |\n");
        List.of("spec", "status")
                .forEach(part -> describeFields(part, root.getProperties().get(part), table));
        String page = Files.readString(PAGE);
        String wanted = page.substring(0, page.indexOf(MARKER)) + table;
        if (Boolean.getBoolean("loam.rewrite")) {
            Files.writeString(PAGE, wanted);
        }
        assertThat(PAGE)
                .as("stale; run ReferencePageTest with -Dloam.rewrite=true")
                .hasContent(wanted);
    }

    @Test
    void thePageNamesEveryReasonAndAnnotation() throws IOException, IllegalAccessException {
        String page = Files.readString(PAGE);
        for (Field reason : Reasons.class.getFields()) {
            assertThat(page + Files.readString(PAGE.resolveSibling("operations.md")))
                    .contains("`" + reason.get(null) + "`");
        }
        assertThat(page).contains(Annotations.ALL);
    }

    private static void describeFields(String path, JSONSchemaProps object, StringBuilder table) {
        new TreeMap<>(object.getProperties()).forEach((name, field) -> {
            boolean list = "array".equals(field.getType());
            JSONSchemaProps element = list ? field.getItems().getSchema() : field;
            String notes = (object.getRequired().contains(name) ? " Required." : "")
                    + (field.getDefault() != null && field.getDefault().isValueNode()
                            ? " Default: `" + field.getDefault().asText() + "`."
                            : "");
            table.append("| `%s.%s` | %s | %s |\n"
                    .formatted(path, name, (list ? "list of " : "") + type(element), field.getDescription() + notes));
            if (!isReference(element)) {
                describeFields(path + "." + name + (list ? "[]" : ""), element, table);
            }
        });
    }

    private static String type(JSONSchemaProps field) {
        if (isReference(field)) {
            return REFERENCE_FIELDS.stream()
                    .filter(field.getProperties()::containsKey)
                    .collect(Collectors.joining(", ", "`{", "}`"));
        }
        return field.getEnum().isEmpty()
                ? Objects.toString(field.getType(), "object")
                : field.getEnum().stream()
                        .map(value -> "`" + value.asText() + "`")
                        .collect(Collectors.joining(", "));
    }

    private static boolean isReference(JSONSchemaProps field) {
        return field.getProperties().containsKey("name")
                && REFERENCE_FIELDS.containsAll(field.getProperties().keySet());
    }
}
