apiVersion: v1
kind: ConfigMap
metadata:
  name: userhook
data:
  rules.yaml: |
    version: 1
    rules:
      - mask:
          - {use: builtin}
    tests:
      - {tool: get_order, result: {phone: "13812345678"}, want: {phone: "138****5678"}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: userhook
spec:
  replicas: 2 # every tool call fails while the hook is down
  selector:
    matchLabels: {app: userhook}
  template:
    metadata:
      labels: {app: userhook}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: userhook
          image: registry.example.com/userhook:latest
          ports:
            - {name: http, containerPort: 9000}
          env:
            - {name: MCPHOOK_RULES, value: /etc/userhook/rules.yaml}
          envFrom:
            - secretRef: {name: userhook} # MCPHOOK_TOKEN, MCPHOOK_KEY and, for placeholders, MCPHOOK_VAULT
          volumeMounts:
            - {name: rules, mountPath: /etc/userhook, readOnly: true}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          lifecycle:
            preStop:
              sleep: {seconds: 5} # calls still arrive until the Service has dropped this pod
          resources: # enough for the largest payload within the hook's timeout; see README.md
            requests: {cpu: 850m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      volumes:
        - name: rules
          configMap: {name: userhook}
---
apiVersion: v1
kind: Service
metadata:
  name: userhook
spec:
  selector: {app: userhook}
  ports:
    - {port: 80, targetPort: http}
