package dev.evenkeel.internal.kube;

import dev.evenkeel.internal.decode.Decoder;
import dev.evenkeel.internal.decode.ResourceKind;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import tools.jackson.databind.JsonNode;

/** Has informers decode events straight to our model, since fabric8's own is many times as large and slow. */
final class InformerSerialization extends KubernetesSerialization {
    private final Decoder decoder = new Decoder();

    @Override
    public <T> T unmarshal(String json, Class<T> type) {
        return type == WatchEvent.class ? type.cast(event(json)) : super.unmarshal(json, type);
    }

    private WatchEvent event(String json) {
        // Where WebSockets are refused, fabric8's plain watch pads text that is not ASCII with NULs.
        JsonNode event = ApiJson.readEvent(json.replace("\0", ""));
        String type = event.path("type").asString("");
        JsonNode object = event.path("object");
        String kind = object.path("kind").asString("");
        return new WatchEvent(
                switch (type) {
                    case "ERROR" -> convertValue(object, Status.class);
                    case "BOOKMARK", "DELETED" ->
                        new InformerItem(new Sighting(kindNamed(kind), Sighting.identity(object), null, null));
                    default -> item(kind, object);
                },
                type);
    }

    private InformerItem item(String kind, JsonNode json) {
        return new InformerItem(Sighting.decode(decoder, kindNamed(kind), json));
    }

    private static ResourceKind kindNamed(String kind) {
        return ResourceKind.named(kind)
                .orElseThrow(() -> KubeException.unavailable("unexpected kind \"" + kind + "\""));
    }
}
