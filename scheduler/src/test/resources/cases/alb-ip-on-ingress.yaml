# Run: evenkeel audit alb-ip-on-ingress.yaml --fail-on warning
# Right: missing-readiness-gate and drain-too-short: the ALB targets pods
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: zone-a}}, spec: {providerID: 'aws:///z/a1'}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: b1, labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: zone-b}}, spec: {providerID: 'aws:///z/b1'}, status: {allocatable: {cpu: '8', memory: 32Gi, pods: '110'}, conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: gw}, spec: {replicas: 2, selector: {matchLabels: &id001 {app: gw}}, template: {metadata: {labels: *id001}, spec: {terminationGracePeriodSeconds: 30, containers: &id002 [{name: main, image: example.invalid/gw, ports: [{containerPort: 8080}]}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-0, labels: *id001}, spec: {terminationGracePeriodSeconds: 30, containers: *id002, nodeName: a1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gw-1, labels: *id001}, spec: {terminationGracePeriodSeconds: 30, containers: *id002, nodeName: b1}}
- {apiVersion: v1, kind: Service, metadata: {name: gw}, spec: {type: ClusterIP, selector: {app: gw}, ports: [{port: 80, targetPort: 8080}]}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: gw, annotations: {alb.ingress.kubernetes.io/target-type: ip}}, spec: {ingressClassName: alb, defaultBackend: {service: {name: gw, port: {number: 80}}}}}
