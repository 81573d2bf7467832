package dev.loam.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Tools;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Run with {@code -Dloam.rewrite=true} to write the file afresh. */
class CrdTest {
    static final Path FILE = Tools.PROJECT.resolve("crds/stacks.loam.dev.yaml");

    @Test
    void theFileMatchesTheTypes(@TempDir Path folder) throws IOException {
        new CRDGenerator()
                .customResourceClasses(Stack.class)
                .withMinQuotes(true)
                .withPostProcessor(new ColumnsAsDeclared())
                .inOutputDir(folder.toFile())
                .generate();
        String generated = Files.readString(folder.resolve("stacks.loam.dev-v1.yml"));
        if (Boolean.getBoolean("loam.rewrite")) {
            Files.writeString(FILE, generated);
        }
        assertThat(FILE).as("stale; run CrdTest with -Dloam.rewrite=true").hasContent(generated);
    }

    /** The generator sorts printer columns by their paths. */
    private static final class ColumnsAsDeclared implements CRDPostProcessor {
        @Override
        public HasMetadata process(HasMetadata crd, String version) {
            List<String> declared = Stream.of(Stack.class.getAnnotationsByType(AdditionalPrinterColumn.class))
                    .map(AdditionalPrinterColumn::name)
                    .toList();
            ((CustomResourceDefinition) crd)
                    .getSpec()
                    .getVersions()
                    .getFirst()
                    .getAdditionalPrinterColumns()
                    .sort(Comparator.comparingInt(column -> declared.indexOf(column.getName())));
            dropRepeatedRules(((CustomResourceDefinition) crd)
                    .getSpec()
                    .getVersions()
                    .getFirst()
                    .getSchema()
                    .getOpenAPIV3Schema());
            return crd;
        }

        /** A record component's rule is found on its field and on its accessor, and server-side apply refuses a repeat. */
        private static void dropRepeatedRules(JSONSchemaProps schema) {
            schema.setXKubernetesValidations(
                    schema.getXKubernetesValidations().stream().distinct().toList());
            schema.getProperties().values().forEach(ColumnsAsDeclared::dropRepeatedRules);
            if (schema.getItems() != null) {
                dropRepeatedRules(schema.getItems().getSchema());
            }
        }
    }
}
