apiVersion: evenkeel.dev/v1alpha1
kind: PlacementPolicy
metadata:
  name: ingress-nginx
  namespace: ingress-nginx
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ingress-nginx
      app.kubernetes.io/component: controller
  rebalance:
    mode: Propose
    # No pod should carry more than a quarter above its fair share.
    maxPeak: 1.25
