# Set the namespace to the release's.
apiVersion: evenkeel.dev/v1alpha1
kind: PlacementPolicy
metadata:
  name: traefik
  namespace: traefik
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: traefik
  rebalance:
    mode: Propose
    # No pod should carry more than a quarter above its fair share.
    maxPeak: 1.25
    # Take data out if Traefik keeps ACME certificates there: each new pod would order them again.
    disposableVolumes: [data, tmp]
