; Jangbu's installer. building.py defines STAGE, INSTALLER, VERSION, KILOBYTES and COMPRESSOR.
; The books are outside the program's folder, and nothing here touches them.

Target amd64-unicode
SetCompressor ${COMPRESSOR}
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include WinVer.nsh

; Not the owner's to choose, since upgrading and uninstalling delete this folder whole.
!define FOLDER "$LOCALAPPDATA\Programs\Jangbu"
!define PYTHONW "${FOLDER}\pythonw.exe"
!define START "-m bookkeeping.desktop"
!define ICON "${FOLDER}\jangbu.ico"
!define SHORTCUT "장부.lnk"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Jangbu"
!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
!define STOP_ATTEMPTS 10

Name "장부"
OutFile "${INSTALLER}"
BrandingText "장부 ${VERSION}"

!define MUI_ICON "${STAGE}/jangbu.ico"
!define MUI_UNICON "${STAGE}/jangbu.ico"

!define MUI_WELCOMEPAGE_TITLE "장부를 설치할게요"
!define MUI_WELCOMEPAGE_TEXT "영수증을 찍어 올리면 장부에 적어 주는 프로그램이에요.$\r$\n$\r$\n\
  이미 쓰고 계시다면 장부를 잠깐 끄고 새 버전으로 바꿔요. 적어 둔 내용과 영수증은 그대로 남아요.$\r$\n$\r$\n\
  [다음]을 눌러 주세요."
!insertmacro MUI_PAGE_WELCOME

!define MUI_COMPONENTSPAGE_NODESC
!define MUI_PAGE_HEADER_TEXT "어떻게 쓰실지 골라 주세요"
!define MUI_PAGE_HEADER_SUBTEXT "설치 파일을 다시 실행하면 언제든 바꿀 수 있어요."
!define MUI_COMPONENTSPAGE_TEXT_TOP "휴대폰이나 메일로 영수증을 보내시려면 컴퓨터를 켤 때 장부도 켜지게 해 두세요."
!define MUI_COMPONENTSPAGE_TEXT_COMPLIST "고른 뒤에 [설치]를 눌러 주세요."
!insertmacro MUI_PAGE_COMPONENTS

!define MUI_PAGE_HEADER_TEXT "설치하고 있어요"
!define MUI_PAGE_HEADER_SUBTEXT "몇 분 걸릴 수 있어요."
!insertmacro MUI_PAGE_INSTFILES

!define MUI_FINISHPAGE_TITLE "설치가 끝났어요"
!define MUI_FINISHPAGE_TEXT "앞으로는 바탕 화면의 [장부]를 두 번 누르면 열려요."
!define MUI_FINISHPAGE_RUN "${PYTHONW}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${START}"
!define MUI_FINISHPAGE_RUN_TEXT "지금 장부 열기"
!insertmacro MUI_PAGE_FINISH

!define MUI_UNCONFIRMPAGE_TEXT_TOP "장부 프로그램만 지워요. 적어 둔 내용과 영수증은 남아 있어서, 다시 설치하면 이어서 쓸 수 있어요."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!insertmacro MUI_LANGUAGE Korean

; Sets the error flag if the program is running: Windows then lets nobody open it for writing.
!macro FailIfRunning program
  ${If} ${FileExists} "${FOLDER}\${program}"
    FileOpen $0 "${FOLDER}\${program}" a
    FileClose $0
  ${EndIf}
!macroend

; Deletes nothing until Jangbu has stopped.
!macro StopAndRemoveProgram
  DetailPrint "켜져 있는 장부를 끄고 있어요."
  StrCpy $1 0
  ${Do}
    ClearErrors
    !insertmacro FailIfRunning python.exe
    !insertmacro FailIfRunning pythonw.exe
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    IntOp $1 $1 + 1
    ${If} $1 > ${STOP_ATTEMPTS}
      ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
          "장부가 아직 켜져 있어요. 장부의 알림 창이 떠 있으면 닫고 다시 해 주세요." /SD IDCANCEL IDRETRY`
        Abort "장부를 끄지 못해서 아무것도 바꾸지 않았어요."
      ${EndIf}
      StrCpy $1 0
    ${EndIf}
    ExecWait '"${PYTHONW}" ${START} stop'
    Sleep 1000
  ${Loop}
  SetOutPath "$TEMP"
  RMDir /r "${FOLDER}"
!macroend

Section "장부 프로그램"
  SectionIn RO
  !insertmacro StopAndRemoveProgram
  SetOutPath "${FOLDER}"
  File /r "${STAGE}/*"
  WriteUninstaller "${FOLDER}\uninstall.exe"

  CreateShortcut "$SMPROGRAMS\${SHORTCUT}" "${PYTHONW}" "${START}" "${ICON}"
  CreateShortcut "$DESKTOP\${SHORTCUT}" "${PYTHONW}" "${START}" "${ICON}"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "장부"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"${FOLDER}\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  DeleteRegValue HKCU "${RUN_KEY}" Jangbu
SectionEnd

Section "컴퓨터를 켤 때 장부도 켜기" WithWindows
  WriteRegStr HKCU "${RUN_KEY}" Jangbu '"${PYTHONW}" ${START} --background'
SectionEnd

Section Uninstall
  !insertmacro StopAndRemoveProgram
  Delete "$SMPROGRAMS\${SHORTCUT}"
  Delete "$DESKTOP\${SHORTCUT}"
  DeleteRegValue HKCU "${RUN_KEY}" Jangbu
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "장부는 Windows 10 이상에서 쓸 수 있어요." /SD IDOK
    Abort
  ${EndIf}
  StrCpy $INSTDIR "${FOLDER}"

  ; An upgrade keeps the earlier choice.
  ReadRegStr $0 HKCU "${UNINSTALL_KEY}" DisplayVersion
  ReadRegStr $1 HKCU "${RUN_KEY}" Jangbu
  ${If} $0 != ""
  ${AndIf} $1 == ""
    !insertmacro UnselectSection ${WithWindows}
  ${EndIf}
FunctionEnd
