# Never two replicas in one zone. A replica for which no zone is left stays Pending.
# Set the namespace and the selector.
apiVersion: evenkeel.dev/v1alpha1
kind: PlacementPolicy
metadata:
  name: one-per-zone
spec:
  selector:
    matchLabels:
      app: coordinator
  antiAffinity:
    topologyKey: topology.kubernetes.io/zone
    # Without this, a rollout with a replica in every zone has nowhere to start its first new pod.
    perRevision: true
  rebalance:
    # No pod should carry more than a quarter above its fair share.
    maxPeak: 1.25
