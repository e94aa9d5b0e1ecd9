package dev.evenkeel.internal.kube;

import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;

/** Our model in the shape that a fabric8 informer handles. */
@SuppressWarnings("serial") // fabric8's interfaces are Serializable, but nothing serializes these.
record InformerItem(Observed observed) implements HasMetadata {
    static final class Items extends DefaultKubernetesResourceList<InformerItem> {}

    /** Made on demand, because an ObjectMeta's empty collections outweigh a decoded pod. */
    @Override
    public ObjectMeta getMetadata() {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(observed.meta().namespace());
        metadata.setName(observed.meta().name());
        metadata.setResourceVersion(observed.meta().resourceVersion());
        return metadata;
    }

    @Override
    public String getKind() {
        return observed.kind().apiName();
    }

    @Override
    public String getApiVersion() {
        return observed.kind().apiVersion();
    }

    @Override
    public void setMetadata(ObjectMeta metadata) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setApiVersion(String version) {
        // The informer fills this in for listed items, whose kind already says it.
    }
}
